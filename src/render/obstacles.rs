//! Draws the obstacles that are plain balls.

use glam::{Vec3, Vec4};

use super::camera::Camera;
use super::pipeline::{Depth, LayerPass, Material};
use crate::flock::Flock;
use crate::gpu::PipelineSpec;
use crate::shaders::BindingSet;
use crate::shaders::common::math::FLAT;
use crate::shaders::render::obstacles::{CAP_RINGS, CAP_SPOKES, HOLDOUT, OBSTACLE_FRAGMENT, OBSTACLE_VERTEX};

const CAP_VERTICES: u32 = 6 * CAP_RINGS * CAP_SPOKES;
const BALL: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vec4>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4],
};

/// Each obstacle's center and radius. One that reaches through a wall of a wrapped world has a copy at the opposite
/// wall.
fn balls(flock: &Flock, camera: &Camera, holdouts: bool) -> Vec<Vec4> {
    let (world, mut balls) = (&flock.scene.world, Vec::new());
    for obstacle in flock.scene.balls().filter(|ball| ball.holdout == holdouts) {
        let first = balls.len();
        let center = world.short_way(flock.origin.place(&flock.scene, obstacle.center));
        balls.push(center.extend(obstacle.ball_radius()));
        for axis in (0..world.dimensions as usize).filter(|_| world.wraps() && !camera.recenters()) {
            if center[axis].abs() + obstacle.ball_radius() > 0.5 * world.extent()[axis] {
                let shift = (Vec3::AXES[axis] * world.extent() * center.signum()).extend(0.0);
                balls.extend(balls[first..].iter().map(|ball| ball - shift).collect::<Vec<_>>());
            }
        }
    }
    balls
}

/// Draws either the holdouts or the others.
pub(super) fn draw(layer: &mut LayerPass<'_>, flock: &Flock, camera: &Camera, holdouts: bool) {
    let mut balls = balls(flock, camera, holdouts);
    if balls.is_empty() {
        return;
    }
    // A ball's soft rim would hide whatever is drawn behind it later. So each is drawn twice, and the second time,
    // which a negative radius marks, draws only the rim.
    balls.extend(balls.clone().into_iter().map(|ball| ball.with_w(-ball.w)));
    let vertex = PipelineSpec::from(OBSTACLE_VERTEX).switch(FLAT, flock.scene.world.is_flat());
    let vertex = vertex.switch(HOLDOUT, holdouts || layer.style.is_transparent);
    let material = Material { vertex, fragment: OBSTACLE_FRAGMENT, depth: Depth::Opaque, vertex_buffer: Some(BALL) };
    layer.set(material, BindingSet::default());
    layer.pass.set_vertex_buffer(0, flock.gpu.filled("obstacles", &balls, wgpu::BufferUsages::VERTEX).slice(..));
    layer.pass.draw(0..CAP_VERTICES, 0..balls.len() as u32);
}
