//! The textures that a picture is built up in.

use glam::UVec4;
use image::DynamicImage;
use image::imageops::FilterType;
use wgpu::{TextureFormat, TextureUsages};

use super::{Size, Style};
use crate::gpu::Gpu;
use crate::shaders::Buffer;

pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SUM: TextureFormat = TextureFormat::Rgba32Float;

pub(super) struct Layers {
    pub size: Size,
    pub backdrop: wgpu::TextureView,
    /// The user's own picture at this size, to paint the backdrop from.
    pub picture: Option<wgpu::TextureView>,
    /// The animals, and the obstacles, lines and haze among them.
    pub foreground: wgpu::TextureView,
    /// The exposures so far. Each is added to one and written to the other, since this format cannot be blended.
    pub sums: Option<[wgpu::TextureView; 2]>,
    /// Only for splats that are drawn by compute.
    pub splat_sums: Option<SplatSums>,
    pub depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

pub(super) struct SplatSums {
    pub buffer: Buffer<UVec4>,
    /// The kernel binds a depth texture with multisampling and one without. This is the one that the layer's is not.
    pub unused_depth: wgpu::TextureView,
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
    pub fn new(gpu: &Gpu, style: Style, size: Size, is_summed: bool, sums_splats: bool) -> Self {
        let (format, samples, scale) = (style.layer_format(), style.multisamples(), style.backdrop_scale());
        let readable =
            |size: Size, format: TextureFormat| texture(gpu, size, format, 1, TextureUsages::TEXTURE_BINDING);
        let splat_sums = sums_splats.then(|| {
            let (one_pixel, other_samples) = (Size { width: 1, height: 1 }, if samples > 1 { 1 } else { 4 });
            SplatSums {
                buffer: gpu.storage("splat sums", size.width * size.height),
                unused_depth: texture(gpu, one_pixel, DEPTH, other_samples, TextureUsages::TEXTURE_BINDING),
            }
        });
        let depth_usage = if sums_splats { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
        Self {
            splat_sums,
            size,
            picture: None,
            backdrop: readable(Size { width: size.width.div_ceil(scale), height: size.height.div_ceil(scale) }, format),
            foreground: readable(size, format),
            sums: is_summed.then(|| [SUM; 2].map(|format| readable(size, format))),
            multisampled: (samples > 1).then(|| texture(gpu, size, format, samples, TextureUsages::empty())),
            depth: texture(gpu, size, DEPTH, samples, depth_usage),
        }
    }

    pub fn with_picture(self, gpu: &Gpu, picture: Option<&DynamicImage>) -> Self {
        let Size { width, height } = self.size;
        let upload = |picture: &DynamicImage| {
            let pixels = picture.resize_to_fill(width, height, FilterType::CatmullRom).into_rgba16();
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let view = texture(gpu, self.size, TextureFormat::Rgba16Uint, 1, usage);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(8 * width), ..Default::default() };
            gpu.queue.write_texture(
                view.texture().as_image_copy(),
                bytemuck::cast_slice(&pixels),
                layout,
                view.texture().size(),
            );
            view
        };
        Self { picture: picture.map(upload), ..self }
    }

    pub fn begin_foreground<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        use wgpu::StoreOp::{Discard, Store};
        let resolve_target = self.multisampled.is_some().then_some(&self.foreground);
        let store = if resolve_target.is_some() { Discard } else { Store };
        let store_depth = if self.splat_sums.is_some() { Store } else { Discard };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.foreground),
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: store_depth }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
