//! Draws the listed animals, as meshes and splats, into an anti-aliased layer.

use super::bodies::Vertex;
use super::cast::{Cast, Draw};
use super::cull::Cull;
use super::layer::{self, Layer};
use super::lit;
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, bind};
use crate::scene::Backdrop;

pub(super) struct Animals {
    meshes: (wgpu::RenderPipeline, wgpu::BindGroup),
    splats: (wgpu::RenderPipeline, wgpu::BindGroup),
}

impl Animals {
    pub fn new(gpu: &Gpu, backdrop: Backdrop, view: &wgpu::Buffer, cull: &Cull) -> Self {
        let module = Shader::Animals.module(gpu);
        let constants = lit(Shader::Animals.entry(""), backdrop).constants();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let pipeline = |[vertex, fragment]: [&str; 2], mesh: Option<wgpu::VertexBufferLayout<'_>>| {
            let is_solid = mesh.is_some();
            let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: options.clone(),
                    buffers: &[mesh][..is_solid.into()],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: options.clone(),
                    targets: &[Some(wgpu::ColorTargetState {
                        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                        ..layer::COLOR.into()
                    })],
                }),
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: layer::DEPTH,
                    depth_write_enabled: Some(is_solid),
                    depth_compare: Some(wgpu::CompareFunction::Greater),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: layer::SAMPLES, ..Default::default() },
                multiview_mask: None,
                cache: None,
            });
            let buffers = [view, &cull.spots, &cull.traits, &cull.bin_starts].map(wgpu::Buffer::as_entire_binding);
            let bindings = bind(gpu, &pipeline.get_bind_group_layout(0), (0..).zip(buffers));
            (pipeline, bindings)
        };
        let mesh = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Unorm8x4, 4 => Uint8x4],
        };
        Self {
            meshes: pipeline(["mesh_vertex", "mesh_fragment"], Some(mesh)),
            splats: pipeline(["splat_vertex", "splat_fragment"], None),
        }
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, layer: &Layer, cast: &Cast, cull: &Cull) {
        let draw_at = |bin: usize| (bin * size_of::<Draw>()) as u64;
        let mut pass = layer.begin(encoder);
        pass.set_pipeline(&self.meshes.0);
        pass.set_bind_group(0, &self.meshes.1, &[]);
        pass.set_vertex_buffer(0, cast.vertices.slice(..));
        pass.set_index_buffer(cast.indices.slice(..), wgpu::IndexFormat::Uint16);
        for bin in 0..cast.boids.len() {
            pass.draw_indexed_indirect(&cull.draws, draw_at(bin));
        }
        // After the boids, since a hunter that is fading lets them show through.
        for (slot, mesh) in (0..).zip(&cast.predators) {
            let indices = mesh.first_index..mesh.first_index + mesh.index_count;
            pass.draw_indexed(indices, mesh.base_vertex as i32, slot..slot + 1);
        }
        pass.set_pipeline(&self.splats.0);
        pass.set_bind_group(0, &self.splats.1, &[]);
        pass.draw_indirect(&cull.draws, draw_at(cast.boids.len()));
    }
}
