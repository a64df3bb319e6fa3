//! Render pipelines that draw into the foreground layer.

use super::layers;
use super::style::{Canvas, Style};
use crate::gpu::{Gpu, PipelineSpec};
use crate::shaders::{BindingSet, EntryPoint};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// It hides what is behind it, and its back faces are culled.
    Opaque,
    /// As `Opaque`, but both faces are drawn.
    TwoSided,
    /// It is hidden by what is opaque, and hides nothing.
    Translucent,
    OnTop,
}

/// What a pipeline draws with.
pub(super) struct Material {
    pub vertex: PipelineSpec,
    /// It must be in the vertex stage's file, or in one that it imports.
    pub fragment: EntryPoint,
    pub depth: Depth,
    pub vertex_buffer: Option<wgpu::VertexBufferLayout<'static>>,
}

impl Material {
    /// For shapes that the vertex shader makes from its vertex index alone.
    pub fn procedural(vertex: impl Into<PipelineSpec>, fragment: EntryPoint, depth: Depth) -> Self {
        Self { vertex: vertex.into(), fragment, depth, vertex_buffer: None }
    }
}

/// A pipeline with its resources bound.
pub(super) struct DrawPipeline {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl DrawPipeline {
    pub fn new(gpu: &Gpu, style: Style, material: Material, bindings: &BindingSet<'_>) -> Self {
        let Material { vertex, fragment, depth, vertex_buffer } = material;
        let (format, samples) = (style.layer_format(), style.multisamples());
        let pipeline =
            gpu.render_pipeline((style.with_light(vertex), fragment, format, samples), |vertex, fragment| {
                let blend = (style.canvas == Canvas::Layer).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
                let compare =
                    if depth == Depth::OnTop { wgpu::CompareFunction::Always } else { wgpu::CompareFunction::Greater };
                gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(&vertex.name),
                    layout: None,
                    vertex: wgpu::VertexState {
                        module: &vertex.module,
                        entry_point: Some(&vertex.name),
                        compilation_options: vertex.options(),
                        buffers: &[vertex_buffer.clone()][..vertex_buffer.is_some().into()],
                    },
                    fragment: Some(wgpu::FragmentState {
                        module: &fragment.module,
                        entry_point: Some(&fragment.name),
                        compilation_options: fragment.options(),
                        targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                    }),
                    primitive: wgpu::PrimitiveState {
                        cull_mode: (depth == Depth::Opaque).then_some(wgpu::Face::Back),
                        ..Default::default()
                    },
                    depth_stencil: Some(wgpu::DepthStencilState {
                        format: layers::DEPTH,
                        depth_write_enabled: Some(matches!(depth, Depth::Opaque | Depth::TwoSided)),
                        depth_compare: Some(compare),
                        stencil: Default::default(),
                        bias: Default::default(),
                    }),
                    multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                    multiview_mask: None,
                    cache: None,
                })
            });
        let bind_group = gpu.bind(&pipeline.raw.get_bind_group_layout(0), &pipeline.variables, bindings);
        Self { pipeline: pipeline.raw, bind_group }
    }

    /// Makes the pass's next draws use it.
    pub fn set(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
    }
}

/// The pass that draws the foreground layer.
pub(super) struct LayerPass<'a> {
    pub pass: wgpu::RenderPass<'a>,
    pub gpu: &'a Gpu,
    pub style: Style,
    /// The flock and the view.
    pub bindings: BindingSet<'a>,
}

impl LayerPass<'_> {
    /// Makes the next draws use a material, with its own resources beside the flock and the view.
    pub fn set(&mut self, material: Material, own: BindingSet<'_>) {
        DrawPipeline::new(self.gpu, self.style, material, &own.with(self.bindings.clone())).set(&mut self.pass);
    }
}
