//! The passes that cover the whole picture: the backdrop, and the animals' layer laid over it.

use wgpu::BindingResource::{Sampler, TextureView};

use super::layers::Layers;
use super::{Exposure, Style};
use crate::gpu::shaders::Shader;
use crate::gpu::{Binding, Gpu, KernelSpec, bind};
use crate::scene::Viewpoint;

pub(super) struct Screen {
    gpu: Gpu,
    style: Style,
    is_flat: bool,
    sampler: wgpu::Sampler,
}

fn backdrop(viewpoint: Viewpoint, is_flat: bool) -> KernelSpec {
    Shader::Screen.entry("paint_backdrop").switch("STANDING", viewpoint == Viewpoint::Ground).switch("FLAT", is_flat)
}

impl Screen {
    pub fn new(gpu: &Gpu, style: Style, is_flat: bool) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let screen = Self { gpu: gpu.clone(), style, is_flat, sampler: gpu.device.create_sampler(&sampler) };
        // Now, while the GPU is busy with the start of the run.
        screen.pipeline(backdrop(Viewpoint::Free, is_flat), style.layer_format());
        screen
    }

    fn pipeline(&self, spec: KernelSpec, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let spec = self.style.lit(spec).switch("TRANSPARENT", self.style.is_transparent);
        self.gpu.render_pipeline((spec.switch("TARGET_IS_SRGB", format.is_srgb()), format, 1), |(spec, ..)| {
            let fragment = self.gpu.entry_point(spec, spec.entry);
            self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&spec.name()),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &fragment.module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &fragment.module,
                    entry_point: Some(fragment.name),
                    compilation_options: fragment.options(),
                    targets: &[Some(format.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::Buffer,
        layers: &Layers,
        viewpoint: Viewpoint,
        exposure: Exposure,
        target: &wgpu::TextureView,
    ) {
        let mut cover = |spec: KernelSpec, onto: &wgpu::TextureView, resources: &[Binding<'_>]| {
            let pipeline = &self.pipeline(spec, onto.texture().format());
            let resources = resources.iter().cloned().chain([(0, view.as_entire_binding())]);
            let mut pass = begin_pass(encoder, onto, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind(&self.gpu, &pipeline.get_bind_group_layout(0), resources), &[]);
            pass.draw(0..3, 0..1);
        };
        if !self.style.is_transparent {
            cover(backdrop(viewpoint, self.is_flat), &layers.backdrop, &[]);
        }
        let both = [(1, TextureView(&layers.animals)), (2, TextureView(&layers.backdrop)), (3, Sampler(&self.sampler))];
        let Some(sums) = &layers.sums else { return cover(Shader::Screen.entry("composite"), target, &both) };
        let [earlier, later] = [0, 1].map(|turn| &sums[(exposure.index as usize + turn) % 2]);
        cover(Shader::Screen.entry("add_exposure"), later, &[&both[..], &[(4, TextureView(earlier))]].concat());
        if exposure.index + 1 == exposure.count {
            cover(Shader::Screen.entry("develop"), target, &[(4, TextureView(later))]);
        }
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
