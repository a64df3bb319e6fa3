//! Draws the obstacles that are not plain balls.

use glam::Vec3;

use super::pipeline::{Depth, LayerPass, Material};
use crate::flock::{Flock, Placed};
use crate::gpu::PipelineSpec;
use crate::mesh::Corner;
use crate::shaders::common::math::FLAT;
use crate::shaders::render::obstacles::HOLDOUT;
use crate::shaders::render::solids::{self, Placement, SOLID_FRAGMENT, SOLID_VERTEX};

const CORNER: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Corner>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3],
};
/// The largest blotches on a surface, in the lengths of the scene's first species, so that they show its scale.
const GRAIN_LENGTHS: f32 = 8.0;

fn placement(flock: &Flock, solid: &Placed) -> Placement {
    let (axes, length) = (solid.transform.matrix3, flock.scene.species[0].length);
    // In 2D it is only as deep as the animals, so that it is seen as its outline.
    let z_axis = if flock.scene.world.is_flat() { length * Vec3::Z } else { axes.z_axis.into() };
    Placement {
        x_axis: axes.x_axis.extend(0.0),
        y_axis: axes.y_axis.extend(0.0),
        z_axis: z_axis.extend(0.0),
        center: solid.transform.translation.into(),
        grain: GRAIN_LENGTHS * length,
    }
}

/// Draws either the holdouts or the others. All of one form are drawn together.
pub(super) fn draw(layer: &mut LayerPass<'_>, flock: &Flock, holdouts: bool) {
    let (gpu, mut all) = (&flock.gpu, flock.solids.placed(&flock.scene, flock.origin));
    all.retain(|solid| flock.scene.obstacles[solid.index].holdout == holdouts);
    all.sort_by_key(|solid| solid.form_number);
    for alike in all.chunk_by(|one, next| one.form_number == next.form_number) {
        let (form, geometry) = (&alike[0].form, &alike[0].form.geometry);
        let (corners, triangles) = form.buffers.get_or_init(|| {
            let corners = gpu.filled("solid's corners", &geometry.corners, wgpu::BufferUsages::VERTEX);
            (corners, gpu.filled("solid's triangles", &geometry.triangles, wgpu::BufferUsages::INDEX))
        });
        let vertex = PipelineSpec::from(SOLID_VERTEX).switch(FLAT, flock.scene.world.is_flat());
        let vertex = vertex.switch(HOLDOUT, holdouts || layer.style.is_transparent);
        // A container's triangles face inward, so culling leaves out the near walls.
        let depth = if flock.scene.obstacles[alike[0].index].inside { Depth::Opaque } else { Depth::TwoSided };
        let placements: Vec<Placement> = alike.iter().map(|solid| placement(flock, solid)).collect();
        let solid_placements = &gpu.filled("solids' placements", &placements, wgpu::BufferUsages::STORAGE);
        let material = Material { vertex, fragment: SOLID_FRAGMENT, depth, vertex_buffer: Some(CORNER) };
        layer.set(material, solids::Bindings { solid_placements }.into());
        layer.pass.set_vertex_buffer(0, corners.slice(..));
        layer.pass.set_index_buffer(triangles.slice(..), wgpu::IndexFormat::Uint32);
        layer.pass.draw_indexed(0..3 * geometry.triangles.len() as u32, 0, 0..alike.len() as u32);
    }
}
