//! Draws the listed animals as meshes and splats, and the specks in the water, into a layer of their own.

use wgpu::BindingResource;

use super::Style;
use super::bodies::{Detail, Vertex};
use super::brush::{Brush, Depth};
use super::cast::{Cast, Draw};
use super::cull::Cull;
use crate::gpu::Gpu;
use crate::gpu::shaders::Shader;

const MESH: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Uint8x4
    ],
};

pub(super) struct Animals {
    /// Lit at each pixel.
    fine: Brush,
    /// Lit at each vertex.
    simple: Brush,
    splats: Brush,
    specks: Brush,
    speck_count: u32,
}

impl Animals {
    pub fn new(gpu: &Gpu, style: Style, view: &wgpu::Buffer, cast: &Cast, cull: &Cull) -> Self {
        let brush = |[vertex, fragment]: [&'static str; 2], is_mesh: bool, resources: &[BindingResource<'_>]| {
            let vertex = Shader::Animals.entry(vertex).switch("TEXTURED", cast.textures.are_used);
            let shape = if is_mesh { (Depth::Solid, Some(MESH)) } else { (Depth::Clear, None) };
            Brush::new(gpu, style, (vertex, fragment), shape, (0..).zip(resources.iter().cloned()))
        };
        let buffers = [view, &cull.spots, &cull.traits, &cull.bin_starts].map(wgpu::Buffer::as_entire_binding);
        Self {
            fine: brush(["fine_vertex", "fine_fragment"], true, &[&buffers[..], &cast.textures.resources()].concat()),
            simple: brush(["simple_vertex", "simple_fragment"], true, &buffers),
            splats: brush(["splat_vertex", "splat_fragment"], false, &buffers),
            specks: brush(["speck_vertex", "splat_fragment"], false, &buffers[..1]),
            speck_count: style.specks(),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, cast: &Cast, cull: &Cull) {
        let draw_at = |bin: usize| (bin * size_of::<Draw>()) as u64;
        pass.set_vertex_buffer(0, cast.vertices.slice(..));
        pass.set_index_buffer(cast.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (bin, detail) in (0..cast.boids.len()).zip(Detail::ALL.into_iter().cycle()) {
            if detail == Detail::Fine { &self.fine } else { &self.simple }.take_up(pass);
            pass.draw_indexed_indirect(&cull.draws, draw_at(bin));
        }
        // After the boids, since a hunter that is fading lets them show through.
        self.fine.take_up(pass);
        for (slot, mesh) in (0..).zip(&cast.predators) {
            let indices = mesh.first_index..mesh.first_index + mesh.index_count;
            pass.draw_indexed(indices, mesh.base_vertex as i32, slot..slot + 1);
        }
        self.splats.take_up(pass);
        pass.draw_indirect(&cull.draws, draw_at(cast.boids.len()));
        if self.speck_count > 0 {
            self.specks.take_up(pass);
            pass.draw(0..3 * self.speck_count, 0..1);
        }
    }
}
