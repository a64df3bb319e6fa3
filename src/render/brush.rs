//! A pipeline that draws into the animals' layer, with its resources bound.

use super::{Style, layers};
use crate::gpu::{Binding, Gpu, KernelSpec, bind};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// Hides what is behind it, and has no back faces.
    Solid,
    /// Is hidden by what is solid.
    Clear,
    OnTop,
}

pub(super) struct Brush(wgpu::RenderPipeline, wgpu::BindGroup);

impl Brush {
    /// `vertex` and `fragment` are entry points of one shader.
    pub fn new<'a>(
        gpu: &Gpu,
        style: Style,
        (vertex, fragment): (KernelSpec, &'static str),
        (depth, buffer): (Depth, Option<wgpu::VertexBufferLayout<'_>>),
        resources: impl IntoIterator<Item = Binding<'a>>,
    ) -> Self {
        let key = (style.lit(vertex), style.layer_format(), style.multisamples());
        let pipeline = gpu.render_pipeline(key, |(vertex, format, count)| {
            let label = vertex.name();
            let (vertex, fragment) = (gpu.entry_point(vertex, vertex.entry), gpu.entry_point(vertex, fragment));
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let compare =
                if depth == Depth::OnTop { wgpu::CompareFunction::Always } else { wgpu::CompareFunction::Greater };
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&label),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &vertex.module,
                    entry_point: Some(vertex.name),
                    compilation_options: vertex.options(),
                    buffers: &[buffer.clone()][..buffer.is_some().into()],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &fragment.module,
                    entry_point: Some(fragment.name),
                    compilation_options: fragment.options(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..(*format).into() })],
                }),
                primitive: wgpu::PrimitiveState {
                    cull_mode: (depth == Depth::Solid).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: layers::DEPTH,
                    depth_write_enabled: Some(depth == Depth::Solid),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: *count, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        });
        let bindings = bind(gpu, &pipeline.get_bind_group_layout(0), resources);
        Self(pipeline, bindings)
    }

    pub fn take_up(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &self.1, &[]);
    }
}
