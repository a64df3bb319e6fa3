//! A model's texture, and its color at a place as the CPU reads it.

use glam::{Vec2, Vec4};
use gltf::texture::WrappingMode;
use image::RgbaImage;

use super::body::{Skin, Vertex};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Sampling {
    /// Across and down.
    pub wraps: [WrappingMode; 2],
    /// Whether its texels show as squares from close by, rather than blended.
    pub is_blocky: bool,
}

#[derive(Clone)]
pub(crate) struct Texture {
    pub image: RgbaImage,
    pub sampling: Sampling,
}

impl Texture {
    fn texel(&self, place: Vec2) -> Vec4 {
        let index = |axis: usize, side: u32| {
            let within = match self.sampling.wraps[axis] {
                WrappingMode::Repeat => place[axis].rem_euclid(1.0),
                WrappingMode::MirroredRepeat => 1.0 - (place[axis].rem_euclid(2.0) - 1.0).abs(),
                WrappingMode::ClampToEdge => place[axis].clamp(0.0, 1.0),
            };
            ((within * side as f32) as u32).min(side - 1)
        };
        let pixel = self.image.get_pixel(index(0, self.image.width()), index(1, self.image.height()));
        Vec4::from(pixel.0.map(|part| (f32::from(part) / 255.0).powf(2.2)))
    }
}

/// The mean of a texture over the part of a triangle that is nearest its first corner, with its alpha.
pub(crate) fn texel_near(corners: [&Vertex; 3], textures: &[Texture]) -> Vec4 {
    let Some(texture) = corners[0].skin.checked_sub(Skin::FirstTexture as u8) else { return Vec4::ONE };
    let (texture, [a, b, c]) = (&textures[usize::from(texture)], corners.map(|corner| corner.pattern));
    let texel = |[toward_b, toward_c]: [f32; 2]| texture.texel(a + (b - a) * toward_b + (c - a) * toward_c);
    let places = [[0.08, 0.08], [0.35, 0.1], [0.1, 0.35], [0.27, 0.27]];
    places.map(texel).iter().sum::<Vec4>() / places.len() as f32
}

/// A vertex's paint with its texture, in linear RGB.
pub(crate) fn color_of(vertex: &Vertex, textures: &[Texture]) -> glam::Vec3 {
    (super::body::unpack(vertex.front) * texel_near([vertex; 3], textures)).truncate()
}
