//! The textures of a scene's models, as the layers of one array.

use glam::Vec4;
use gltf::texture::WrappingMode;
use image::RgbaImage;
use image::imageops::{FilterType, resize};
use wgpu::util::DeviceExt;

use super::bodies::{Sampling, Texture};
use crate::gpu::Gpu;
use crate::shaders::Buffer;
use crate::shaders::render::model::{CLAMP, MAX_TEXTURES, MIRROR, REPEAT};

#[derive(Clone)]
pub(super) struct Textures {
    pub are_used: bool,
    /// Whether any is sampled in another way than the sampler's.
    pub have_samplings: bool,
    pub samplings: Buffer<Vec4>,
    pub array: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
}

impl Textures {
    pub fn new(gpu: &Gpu, mut textures: Vec<Texture>) -> Self {
        let are_used = !textures.is_empty();
        let have_samplings = textures.iter().any(|texture| texture.sampling != Sampling::default());
        let mut samplings: Vec<Vec4> = textures.iter().map(sampling_for_shader).collect();
        samplings.resize(MAX_TEXTURES as usize, Vec4::ZERO);
        // There must be something to bind.
        textures.resize(textures.len().max(1), Texture { image: RgbaImage::new(1, 1), sampling: Sampling::default() });
        let sides = textures.iter().map(|texture| texture.image.width().max(texture.image.height()));
        let side = sides.max().unwrap_or(1).next_power_of_two();
        let mip_level_count = side.ilog2() + 1;
        let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: textures.len() as u32 };
        let mut bytes = Vec::new();
        for Texture { mut image, sampling } in textures {
            for level in 0..mip_level_count {
                let filter = if level == 0 && sampling.is_blocky { FilterType::Nearest } else { FilterType::Triangle };
                image = resize(&image, side >> level, side >> level, filter);
                bytes.extend_from_slice(&image);
            }
        }
        let descriptor = wgpu::TextureDescriptor {
            label: Some("textures"),
            size,
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8UnormSrgb,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let order = wgpu::util::TextureDataOrder::LayerMajor;
        let array = gpu.device.create_texture_with_data(&gpu.queue, &descriptor, order, &bytes).create_view(
            &wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() },
        );
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let samplings = gpu.filled("samplings", &samplings, wgpu::BufferUsages::UNIFORM);
        Self { are_used, have_samplings, samplings, array, sampler }
    }
}

/// As `samplings` in shaders/render/model.wgsl has it.
fn sampling_for_shader(Texture { image, sampling }: &Texture) -> Vec4 {
    let [across, down] = sampling.wraps.map(|wrap| match wrap {
        WrappingMode::Repeat => REPEAT,
        WrappingMode::MirroredRepeat => MIRROR,
        WrappingMode::ClampToEdge => CLAMP,
    });
    let (width, height) = if sampling.is_blocky { image.dimensions() } else { (0, 0) };
    Vec4::from([across, down, width, height].map(|number| number as f32))
}
