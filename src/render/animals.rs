//! Draws the listed animals as meshes and splats, and the specks in the water, into the foreground layer.

use super::bodies::{Detail, Vertex};
use super::cull::Cull;
use super::meshes::Meshes;
use super::pipeline::{Depth, DrawPipeline, Material};
use super::style::Style;
use crate::gpu::Gpu;
use crate::shaders::render::animals;
use crate::shaders::render::cull::Draw;
use crate::shaders::render::instance::PREDATOR_BIN;
use crate::shaders::render::passes;
use crate::shaders::render::view::{self, View};
use crate::shaders::{Buffer, EntryPoint};

pub(super) const MESH: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint8x4, 6 => Uint32x2,
        7 => Unorm8x4, 8 => Snorm16x4, 9 => Snorm16x4, 10 => Snorm16x4
    ],
};

pub(super) struct Animals {
    /// Lit at each pixel.
    fine: DrawPipeline,
    /// Lit at each vertex.
    simple: DrawPipeline,
    splats: DrawPipeline,
    /// The splats that small meshes fade into.
    halos: DrawPipeline,
    /// With their number.
    specks: Option<(DrawPipeline, u32)>,
}

impl Animals {
    pub fn new(gpu: &Gpu, style: Style, view: &Buffer<View>, meshes: &Meshes, cull: &Cull) -> Self {
        let Cull { placements, instance_data, bin_starts, .. } = cull;
        let own = animals::Bindings { placements, instance_data, bin_starts };
        let bindings = meshes.bindings().with(view::Bindings { view }).with(own).with(cull.near_shadow_bindings());
        let mesh = |vertex: EntryPoint, fragment: EntryPoint| {
            let vertex = meshes.with_switches(vertex.into());
            let material = Material { vertex, fragment, depth: Depth::Opaque, vertex_buffer: Some(MESH) };
            DrawPipeline::new(gpu, style, material, &bindings)
        };
        let splat = |vertex: EntryPoint| {
            let vertex = meshes.with_switches(vertex.into());
            let material = Material::procedural(vertex, animals::SPLAT_FRAGMENT, Depth::Translucent);
            DrawPipeline::new(gpu, style, material, &bindings)
        };
        Self {
            fine: mesh(animals::FINE_VERTEX, animals::FINE_FRAGMENT),
            simple: mesh(animals::SIMPLE_VERTEX, animals::SIMPLE_FRAGMENT),
            splats: splat(animals::SPLAT_VERTEX),
            halos: splat(animals::HALO_VERTEX),
            specks: Some((splat(animals::SPECK_VERTEX), style.specks())).filter(|(_, count)| *count > 0),
        }
    }

    /// Draws each animal's item of `identities` in place of its colors.
    pub fn identified(
        gpu: &Gpu,
        style: Style,
        view: &Buffer<View>,
        meshes: &Meshes,
        cull: &Cull,
        identities: &Buffer<glam::UVec4>,
    ) -> Self {
        let Cull { placements, instance_data, bin_starts, .. } = cull;
        let own = animals::Bindings { placements, instance_data, bin_starts };
        let bindings = meshes.bindings().with(view::Bindings { view }).with(own).with(passes::Bindings { identities });
        let pipeline = |vertex: EntryPoint, vertex_buffer: Option<wgpu::VertexBufferLayout<'static>>| {
            let (vertex, fragment) = (meshes.with_switches(vertex.into()), passes::IDENTITY_FRAGMENT);
            DrawPipeline::new(
                gpu,
                style,
                Material { vertex, fragment, depth: Depth::TwoSided, vertex_buffer },
                &bindings,
            )
        };
        Self {
            fine: pipeline(passes::MESH_VERTEX, Some(MESH)),
            simple: pipeline(passes::MESH_VERTEX, Some(MESH)),
            splats: pipeline(passes::SPLAT_VERTEX, None),
            halos: pipeline(passes::HALO_VERTEX, None),
            specks: None,
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, meshes: &Meshes, cull: &Cull, with_splats: bool) {
        let draw_at = |bin: usize| (bin * size_of::<Draw>()) as u64;
        pass.set_vertex_buffer(0, meshes.vertices.slice(..));
        pass.set_index_buffer(meshes.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (bin, detail) in (0..meshes.boids.len()).zip(Detail::ALL.into_iter().cycle()) {
            if detail == Detail::Fine { &self.fine } else { &self.simple }.set(pass);
            pass.draw_indexed_indirect(&cull.draws, draw_at(bin));
        }
        // After the boid meshes, so that those show through a predator that is fading in or out.
        self.fine.set(pass);
        for bin in 0..meshes.predators.len() {
            pass.draw_indexed_indirect(&cull.draws, draw_at(PREDATOR_BIN as usize + bin));
        }
        self.halos.set(pass);
        pass.draw_indirect(&cull.draws, draw_at(meshes.boids.len() + 1));
        if with_splats {
            self.splats.set(pass);
            pass.draw_indirect(&cull.draws, draw_at(meshes.boids.len()));
        }
        if let Some((specks, count)) = &self.specks {
            specks.set(pass);
            pass.draw(0..3 * count, 0..1);
        }
    }
}
