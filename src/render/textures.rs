//! The textures of a scene's models, as the layers of one array.

use image::RgbaImage;
use image::imageops::{FilterType, resize};
use wgpu::util::DeviceExt;

use crate::gpu::Gpu;

#[derive(Clone)]
pub(super) struct Textures {
    pub are_used: bool,
    pub array: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
}

impl Textures {
    pub fn new(gpu: &Gpu, mut images: Vec<RgbaImage>) -> Self {
        let are_used = !images.is_empty();
        let side = images.iter().map(|image| image.width().max(image.height())).max().unwrap_or(1).next_power_of_two();
        // There must be something to bind.
        images.resize(images.len().max(1), RgbaImage::new(1, 1));
        let mip_level_count = side.ilog2() + 1;
        let size = wgpu::Extent3d { width: side, height: side, depth_or_array_layers: images.len() as u32 };
        let mut bytes = Vec::new();
        for mut image in images {
            for level in 0..mip_level_count {
                image = resize(&image, side >> level, side >> level, FilterType::Triangle);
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
        Self { are_used, array, sampler }
    }
}
