//! Draws the backdrop with the animals' layer over it, tone-mapped.

use super::layer::Layer;
use super::lit;
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, bind};
use crate::scene::Backdrop;

pub(super) struct Composite {
    pipeline: wgpu::RenderPipeline,
}

impl Composite {
    pub fn new(gpu: &Gpu, backdrop: Backdrop, format: wgpu::TextureFormat) -> Self {
        let module = &Shader::Composite.module(gpu);
        let constants =
            lit(Shader::Composite.entry(""), backdrop).switch("TARGET_IS_SRGB", format.is_srgb()).constants();
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("composite"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline }
    }

    pub fn record(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::Buffer,
        layer: &Layer,
        target: &wgpu::TextureView,
    ) {
        let resources = [(0, view.as_entire_binding()), (1, wgpu::BindingResource::TextureView(&layer.resolved))];
        let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind(gpu, &self.pipeline.get_bind_group_layout(0), resources), &[]);
        pass.draw(0..3, 0..1);
    }
}

/// A pass that draws straight onto a picture.
pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
}
