//! The textures that a picture is built up in.

use wgpu::{TextureFormat, TextureUsages};

use super::{Size, Style};
use crate::gpu::Gpu;

pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;
pub(super) const SUM: TextureFormat = TextureFormat::Rgba32Float;

pub(super) struct Layers {
    pub size: Size,
    pub backdrop: wgpu::TextureView,
    pub animals: wgpu::TextureView,
    /// The exposures so far. Each is added to one and written to the other, since this format cannot be blended.
    pub sums: Option<[wgpu::TextureView; 2]>,
    multisampled: wgpu::TextureView,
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

impl Layers {
    pub fn new(gpu: &Gpu, style: Style, size: Size, is_summed: bool) -> Self {
        let (format, scale) = (style.layer_format(), style.backdrop_scale());
        let readable =
            |size: Size, format: TextureFormat| texture(gpu, size, format, 1, TextureUsages::TEXTURE_BINDING);
        Self {
            size,
            backdrop: readable(Size { width: size.width.div_ceil(scale), height: size.height.div_ceil(scale) }, format),
            animals: readable(size, format),
            sums: is_summed.then(|| [SUM; 2].map(|format| readable(size, format))),
            multisampled: texture(gpu, size, format, SAMPLES, TextureUsages::empty()),
            depth: texture(gpu, size, DEPTH, SAMPLES, TextureUsages::empty()),
        }
    }

    pub fn begin_animals<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.multisampled,
                depth_slice: None,
                resolve_target: Some(&self.animals),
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
