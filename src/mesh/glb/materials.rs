//! A model's colors and textures.

use std::io::Cursor;

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::Primitive;
use gltf::accessor::Dimensions;
use gltf::material::AlphaMode;
use gltf::mesh::Semantic;
use gltf::texture::MagFilter;
use image::RgbaImage;

use super::accessors::Accessors;
use super::{Checked, broken};
use crate::mesh::body::{Skin, Vertex, pack};
use crate::mesh::texture::{Sampling, Texture};

const MAX_TEXTURES: usize = 16;
const MAX_TEXTURE_SIDE: u32 = 8192;
/// Larger textures are shrunk to this.
const DRAWN_TEXTURE_SIDE: u32 = 1024;

#[derive(Default)]
pub(super) struct Materials {
    pub textures: Vec<Texture>,
    /// For each texture, its image's number in the file and the alpha below which it is cut out.
    sources: Vec<(usize, f32)>,
}

/// The paint of one primitive's vertices.
pub(super) struct Paints {
    base_color: Vec3,
    skin: u8,
    /// For each vertex of the file. Either list may be empty.
    colors: Vec<Vec3>,
    places: Vec<Vec2>,
}

impl Paints {
    /// A vertex that has yet to be posed.
    pub fn vertex(&self, source: usize) -> Vertex {
        let paint = pack((self.base_color * self.colors.get(source).unwrap_or(&Vec3::ONE)).extend(0.02));
        let pattern = self.places.get(source).copied().unwrap_or_default();
        Vertex { pattern, front: paint, back: paint, skin: self.skin, ..Vertex::default() }
    }
}

impl Materials {
    pub fn paint(&mut self, primitive: &Primitive<'_>, accessors: &Accessors<'_>) -> Checked<Paints> {
        let material = primitive.material();
        let base = material.pbr_metallic_roughness();
        let (mut skin, mut set, mut uv_transform) = (Skin::Bare as u8, 0, Affine2::IDENTITY);
        if let Some(info) = base.base_color_texture() {
            let cutoff = match material.alpha_mode() {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask => material.alpha_cutoff().unwrap_or(0.5),
                AlphaMode::Blend => 0.5,
            };
            skin = Skin::FirstTexture as u8 + self.texture(&info.texture(), cutoff, accessors)? as u8;
            set = info.tex_coord();
            if let Some(given) = info.texture_transform() {
                let (scale, offset) = (given.scale().into(), given.offset().into());
                uv_transform = Affine2::from_scale_angle_translation(scale, -given.rotation(), offset);
                set = given.tex_coord().unwrap_or(set);
            }
        }

        let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
        // Returns an attribute's numbers, and how many of them each vertex has.
        let attribute = |semantic: Semantic, shapes: &[Dimensions]| match primitive.get(&semantic) {
            Some(accessor) if accessor.count() == count => {
                Ok((accessors.floats(&accessor, shapes, &semantic.to_string())?, accessor.dimensions().multiplicity()))
            }
            Some(_) => Err(broken(format!("its {} does not have an item for each vertex", semantic.to_string()))),
            None => Ok((Vec::new(), 1)),
        };
        let (colors, width) = attribute(Semantic::Colors(0), &[Dimensions::Vec3, Dimensions::Vec4])?;
        let colors = colors.chunks(width).map(Vec3::from_slice).collect();
        let (places, width) = attribute(Semantic::TexCoords(set), &[Dimensions::Vec2])?;
        let places: Vec<Vec2> =
            places.chunks(width).map(|place| uv_transform.transform_point2(Vec2::from_slice(place))).collect();
        if !places.iter().all(|place| place.is_finite()) {
            return Err(broken("a texture coordinate is not a finite number"));
        }
        Ok(Paints { base_color: Vec4::from(base.base_color_factor()).truncate(), skin, colors, places })
    }

    /// Returns a texture's index in `textures`, decoding it on first use.
    fn texture(&mut self, texture: &gltf::Texture<'_>, cutoff: f32, accessors: &Accessors<'_>) -> Checked<usize> {
        let (sampler, source) = (texture.sampler(), (texture.source().index(), cutoff));
        let is_blocky = sampler.mag_filter() == Some(MagFilter::Nearest);
        let sampling = Sampling { wraps: [sampler.wrap_s(), sampler.wrap_t()], is_blocky };
        let is_same = |index: &usize| self.sources[*index] == source && self.textures[*index].sampling == sampling;
        if let Some(known) = (0..self.textures.len()).find(is_same) {
            return Ok(known);
        }
        if self.textures.len() == MAX_TEXTURES {
            return Err(format!("a model may have at most {MAX_TEXTURES} base color textures; bake them into one"));
        }
        self.textures.push(Texture { image: decode(&texture.source(), cutoff, accessors)?, sampling });
        self.sources.push(source);
        Ok(self.textures.len() - 1)
    }
}

fn decode(image: &gltf::Image<'_>, cutoff: f32, accessors: &Accessors<'_>) -> Checked<RgbaImage> {
    let gltf::image::Source::View { view, .. } = image.source() else {
        return Err(broken("a texture is not in its binary part"));
    };
    let bytes = accessors.bytes(&view).ok_or_else(|| broken("a texture is cut short"))?;
    let mut reader = image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(broken)?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_TEXTURE_SIDE), Some(MAX_TEXTURE_SIDE));
    reader.limits(limits);
    let decoded = reader.decode().map_err(|error| {
        format!("a texture cannot be read ({error}); use a PNG or a JPEG of at most {MAX_TEXTURE_SIDE} pixels a side")
    })?;
    let [width, height] = [decoded.width(), decoded.height()].map(|side| side.min(DRAWN_TEXTURE_SIDE));
    let mut texture = decoded.thumbnail_exact(width, height).into_rgba8();
    // The shader discards alpha below 0.5, so any other cutoff is baked into the texture.
    if cutoff != 0.5 {
        texture.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX * u8::from(f32::from(pixel[3]) >= 255.0 * cutoff));
    }
    Ok(texture)
}
