//! The passes that cover the whole picture: the backdrop, and the foreground layer laid over it.

use glam::UVec4;

use super::exposure::Exposure;
use super::layers::Layers;
use super::style::Style;
use crate::gpu::{Gpu, Pipeline, PipelineSpec};
use crate::scene::{Scene, Viewpoint};
use crate::shaders::common::math::FLAT;
use crate::shaders::flock::ground::GROUND;
use crate::shaders::render::backdrop::marsh::STANDING;
use crate::shaders::render::screen::{self, SPLATS_ARE_SUMMED, TARGET_IS_SRGB, TRANSPARENT};
use crate::shaders::render::splat_sums;
use crate::shaders::render::view::{self, View};
use crate::shaders::{Array, BindingSet, Buffer};

pub(super) struct Screen {
    gpu: Gpu,
    style: Style,
    is_flat: bool,
    has_ground: bool,
    sampler: wgpu::Sampler,
    /// Bound where the splats are not summed.
    no_splat_sums: Buffer<UVec4>,
}

impl Screen {
    pub fn new(gpu: &Gpu, style: Style, scene: &Scene) -> Self {
        let (is_flat, has_ground) = (scene.world.is_flat(), scene.has_ground());
        let linear = wgpu::FilterMode::Linear;
        let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        let (sampler, no_splat_sums) = (gpu.device.create_sampler(&sampler), gpu.storage("no splat sums", 0));
        let screen = Self { gpu: gpu.clone(), style, is_flat, has_ground, sampler, no_splat_sums };
        // Compiled now, while the GPU is busy with the start of the run.
        screen.pipeline(screen.backdrop(Viewpoint::Free), style.layer_format());
        screen
    }

    fn backdrop(&self, viewpoint: Viewpoint) -> PipelineSpec {
        let spec = PipelineSpec::from(screen::PAINT_BACKDROP).switch(STANDING, viewpoint == Viewpoint::Ground);
        spec.switch(FLAT, self.is_flat).switch(GROUND, self.has_ground)
    }

    fn pipeline(&self, fragment: PipelineSpec, format: wgpu::TextureFormat) -> Pipeline<wgpu::RenderPipeline> {
        let fragment = self.style.with_light(fragment).switch(TRANSPARENT, self.style.is_transparent);
        let key = (fragment.switch(TARGET_IS_SRGB, format.is_srgb()), screen::COVER_SCREEN, format, 1);
        self.gpu.render_pipeline(key, |fragment, vertex| {
            self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&fragment.name),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &vertex.module,
                    entry_point: Some(&vertex.name),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &fragment.module,
                    entry_point: Some(&fragment.name),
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
        view: &Buffer<View>,
        layers: &Layers,
        viewpoint: Viewpoint,
        exposure: Exposure,
        target: &wgpu::TextureView,
    ) {
        let splat_sums = layers.splat_sums.as_ref().map_or(&self.no_splat_sums, |sums| &sums.buffer);
        let over_backdrop = |entry| PipelineSpec::from(entry).switch(SPLATS_ARE_SUMMED, layers.splat_sums.is_some());
        // `sum` is the sum of the exposures so far, for the passes that read it.
        let mut full_screen_pass = |fragment: PipelineSpec, onto: &wgpu::TextureView, sum: &wgpu::TextureView| {
            let picture = &Array::Texture(layers.picture.as_ref().unwrap_or(sum).clone());
            let own = screen::Bindings {
                foreground: &layers.foreground,
                backdrop: &layers.backdrop,
                linear_sampler: &self.sampler,
                sum,
                picture,
            };
            let bindings =
                BindingSet::from(own).with(view::Bindings { view }).with(splat_sums::Bindings { splat_sums });
            let Pipeline { raw: pipeline, variables } = &self.pipeline(fragment, onto.texture().format());
            let mut pass = begin_pass(encoder, onto, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.gpu.bind(&pipeline.get_bind_group_layout(0), variables, &bindings), &[]);
            pass.draw(0..3, 0..1);
        };
        // The passes that read no sum ignore this.
        let no_sum = &layers.foreground;
        if !self.style.is_transparent {
            let paint = if layers.picture.is_some() { screen::PAINT_PICTURE.into() } else { self.backdrop(viewpoint) };
            full_screen_pass(paint, &layers.backdrop, no_sum);
        }
        let Some(sums) = &layers.sums else {
            return full_screen_pass(over_backdrop(screen::COMPOSITE), target, no_sum);
        };
        let [earlier, later] = [0, 1].map(|turn| &sums[(exposure.index as usize + turn) % 2]);
        full_screen_pass(over_backdrop(screen::ADD_EXPOSURE), later, earlier);
        if exposure.index + 1 == exposure.count {
            full_screen_pass(screen::AVERAGE_EXPOSURES.into(), target, later);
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
