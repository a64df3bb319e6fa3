//! The passes that cover the whole picture: the backdrop, and the animals' layer laid over it.

use std::cell::OnceCell;

use wgpu::BindingResource::{Sampler, TextureView};

use super::layers::{self, Layers};
use super::{Exposure, Style};
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, KernelSpec, bind};
use crate::scene::Viewpoint;

pub(super) struct Screen {
    gpu: Gpu,
    style: Style,
    format: wgpu::TextureFormat,
    backdrop: wgpu::RenderPipeline,
    /// With the reeds about a watcher, which are slow to compile.
    backdrop_from_ground: OnceCell<wgpu::RenderPipeline>,
    composite: wgpu::RenderPipeline,
    /// To add an exposure, and to develop their sum. The viewer needs neither.
    summing: OnceCell<[wgpu::RenderPipeline; 2]>,
    sampler: wgpu::Sampler,
}

fn pipeline(gpu: &Gpu, style: Style, spec: KernelSpec, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let (module, entry) = (&gpu.module(spec.shader), spec.entry);
    let constants = (style.lit(spec).switch("TRANSPARENT", style.is_transparent))
        .switch("TARGET_IS_SRGB", format.is_srgb())
        .constants();
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn backdrop(gpu: &Gpu, style: Style, is_standing: bool) -> wgpu::RenderPipeline {
    pipeline(gpu, style, Shader::Screen.entry("paint_backdrop").switch("STANDING", is_standing), style.layer_format())
}

impl Screen {
    pub fn new(gpu: &Gpu, style: Style, format: wgpu::TextureFormat) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        Self {
            gpu: gpu.clone(),
            style,
            format,
            backdrop: backdrop(gpu, style, false),
            backdrop_from_ground: OnceCell::new(),
            composite: pipeline(gpu, style, Shader::Screen.entry("composite"), format),
            summing: OnceCell::new(),
            sampler: gpu.device.create_sampler(&sampler),
        }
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
        let mut cover = |pipeline: &wgpu::RenderPipeline, onto, resources: &[(u32, wgpu::BindingResource<'_>)]| {
            let resources = resources.iter().cloned().chain([(0, view.as_entire_binding())]);
            let mut pass = begin_pass(encoder, onto, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind(&self.gpu, &pipeline.get_bind_group_layout(0), resources), &[]);
            pass.draw(0..3, 0..1);
        };
        if !self.style.is_transparent {
            let from_ground = || self.backdrop_from_ground.get_or_init(|| backdrop(&self.gpu, self.style, true));
            cover(if viewpoint == Viewpoint::Ground { from_ground() } else { &self.backdrop }, &layers.backdrop, &[]);
        }
        let both = [(1, TextureView(&layers.animals)), (2, TextureView(&layers.backdrop)), (3, Sampler(&self.sampler))];
        let Some(sums) = &layers.sums else { return cover(&self.composite, target, &both) };
        let [earlier, later] = [0, 1].map(|turn| &sums[(exposure.index as usize + turn) % 2]);
        let [add_exposure, develop] = self.summing.get_or_init(|| {
            [("add_exposure", layers::SUM), ("develop", self.format)]
                .map(|(entry, format)| pipeline(&self.gpu, self.style, Shader::Screen.entry(entry), format))
        });
        cover(add_exposure, later, &[&both[..], &[(4, TextureView(earlier))]].concat());
        if exposure.index + 1 == exposure.count {
            cover(develop, target, &[(4, TextureView(later))]);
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
