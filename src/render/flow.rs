//! Draws the flow, as streaks that slide along streamlines.

use glam::Vec4;

use super::pipeline::{Depth, LayerPass, Material};
use crate::flock::Flock;
use crate::gpu::Kernel;
use crate::shaders::Buffer;
use crate::shaders::render::line::LINE_FRAGMENT;
use crate::shaders::render::streamline::STREAK_POINTS;
use crate::shaders::render::{streaks, trace_flow};

const STREAKS_IN_2D: u32 = 900;
const STREAKS_IN_3D: u32 = 2500;

#[derive(Default)]
pub(super) struct Streaks {
    /// Of all the streamlines. `None` while there is no flow to show.
    points: Option<Buffer<Vec4>>,
}

impl Streaks {
    /// Traces the streamlines through the flow as it is now.
    pub fn trace(&mut self, encoder: &mut wgpu::CommandEncoder, flock: &Flock) {
        let scene = &flock.scene;
        if !scene.look.streaks || scene.top_flow() < 1e-6 {
            self.points = None;
            return;
        }
        let count = if scene.world.is_flat() { STREAKS_IN_2D } else { STREAKS_IN_3D };
        let points = self.points.get_or_insert_with(|| flock.gpu.storage("streaks", count * STREAK_POINTS));
        let bindings = flock.buffers.bindings().with(trace_flow::Bindings { points });
        let kernel = Kernel::new(&flock.gpu, flock.variant().of(trace_flow::MAIN), &bindings);
        kernel.dispatch(&mut encoder.begin_compute_pass(&Default::default()), count);
    }

    pub fn draw(&self, layer: &mut LayerPass<'_>) {
        let Some(points) = &self.points else { return };
        let material = Material::procedural(streaks::STREAK_VERTEX, LINE_FRAGMENT, Depth::Translucent);
        layer.set(material, streaks::Bindings { points }.into());
        layer.pass.draw(0..6 * points.item_count(), 0..1);
    }
}
