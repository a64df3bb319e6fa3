//! The textures that the animals are drawn into.

use wgpu::{TextureFormat, TextureUsages};

use super::Size;
use crate::gpu::Gpu;

pub(super) const COLOR: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;

pub(super) struct Layer {
    pub size: Size,
    pub resolved: wgpu::TextureView,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
}

pub(super) fn texture(
    gpu: &Gpu,
    size: Size,
    format: TextureFormat,
    samples: u32,
    also: TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | also,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

impl Layer {
    pub fn new(gpu: &Gpu, size: Size) -> Self {
        Self {
            size,
            resolved: texture(gpu, size, COLOR, 1, TextureUsages::TEXTURE_BINDING),
            samples: texture(gpu, size, COLOR, SAMPLES, TextureUsages::empty()),
            depth: texture(gpu, size, DEPTH, SAMPLES, TextureUsages::empty()),
        }
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                depth_slice: None,
                resolve_target: Some(&self.resolved),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
