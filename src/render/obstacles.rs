//! Draws the obstacles.

use glam::{Vec3, Vec4};

use super::brush::{Brush, Depth};
use super::{Camera, Style};
use crate::gpu::Gpu;
use crate::gpu::shaders::Shader;
use crate::sim::Simulation;

const CAP_VERTICES: u32 = 6 * 6 * 64;
const BALL: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vec4>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4],
};

/// A center and a radius for each, and for each wall of a wrapped world that one is seen to reach through.
fn balls(simulation: &Simulation, camera: &Camera) -> Vec<Vec4> {
    let (world, mut balls) = (&simulation.scene().world, Vec::new());
    for obstacle in &simulation.scene().obstacles {
        let first = balls.len();
        let center = world.short_way(simulation.origin.to_local(world.project(obstacle.center)));
        balls.push(center.extend(obstacle.radius));
        for axis in (0..world.dimensions as usize).filter(|_| world.wraps() && !camera.recenters()) {
            if center[axis].abs() + obstacle.radius > 0.5 * world.extent()[axis] {
                let shift = (Vec3::AXES[axis] * world.extent() * center.signum()).extend(0.0);
                balls.extend(balls[first..].iter().map(|ball| ball - shift).collect::<Vec<_>>());
            }
        }
    }
    balls
}

pub(super) fn draw(
    gpu: &Gpu,
    style: Style,
    view: &wgpu::Buffer,
    pass: &mut wgpu::RenderPass<'_>,
    simulation: &Simulation,
    camera: &Camera,
) {
    let mut balls = balls(simulation, camera);
    if balls.is_empty() {
        return;
    }
    // A soft rim hides what is drawn behind it later, so all rims come last. A negative radius asks for one.
    balls.extend(balls.clone().into_iter().map(|ball| ball.with_w(-ball.w)));
    let vertex = Shader::Obstacles.entry("obstacle_vertex").switch("FLAT", simulation.variant.flat);
    let entries = (vertex.switch("HOLDOUT", style.is_transparent), "obstacle_fragment");
    Brush::new(gpu, style, entries, (Depth::Solid, Some(BALL)), [(0, view.as_entire_binding())]).take_up(pass);
    pass.set_vertex_buffer(0, gpu.constant("obstacles", &balls, wgpu::BufferUsages::VERTEX).slice(..));
    pass.draw(0..CAP_VERTICES, 0..balls.len() as u32);
}

#[test]
fn caps_are_sized_as_the_shader_assumes() {
    let [rings, spokes] =
        ["CAP_RINGS", "CAP_SPOKES"].map(|name| crate::gpu::shaders::tests::constant(Shader::Obstacles, name));
    assert_eq!(6 * rings * spokes, CAP_VERTICES);
}
