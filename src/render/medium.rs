//! Draws the flow as streaks, and the pheromone as a haze.

use super::Style;
use super::brush::{Brush, Depth};
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, Kernel};
use crate::sim::{ScentGrid, Simulation};

const STREAK_POINTS: u32 = 24;
/// In 2D, and in 3D.
const STREAKS: [u32; 2] = [900, 2500];

#[derive(Default)]
pub(super) struct Medium {
    /// Once there is a flow to show.
    points: Option<wgpu::Buffer>,
}

fn streak_count(simulation: &Simulation) -> u32 {
    STREAKS[usize::from(!simulation.scene().world.is_flat())]
}

impl Medium {
    pub fn trace(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, simulation: &Simulation) {
        let (scene, streaks) = (simulation.scene(), streak_count(simulation));
        if !scene.look.streaks || scene.top_flow() < 1e-6 {
            self.points = None;
            return;
        }
        let points = self.points.get_or_insert_with(|| gpu.storage::<[f32; 4]>("streaks", streaks * STREAK_POINTS));
        let bound = [(0, &simulation.buffers.params), (1, points), (4, &simulation.buffers.hunt)];
        let kernel = Kernel::new(gpu, simulation.variant.of_world(Shader::Streamlines.entry("main")), &bound);
        kernel.dispatch(&mut encoder.begin_compute_pass(&Default::default()), streaks);
    }

    pub fn draw(
        &self,
        gpu: &Gpu,
        style: Style,
        view: &wgpu::Buffer,
        pass: &mut wgpu::RenderPass<'_>,
        simulation: &Simulation,
    ) {
        let (scene, scent) = (simulation.scene(), &simulation.buffers.scent);
        if let Some(points) = &self.points {
            let resources = (0..).zip([view, points].map(wgpu::Buffer::as_entire_binding));
            let entries = (Shader::Medium.entry("streak_vertex"), "line_fragment");
            Brush::new(gpu, style, entries, (Depth::Clear, None), resources).take_up(pass);
            pass.draw(0..6 * STREAK_POINTS * streak_count(simulation), 0..1);
        }
        if scene.look.haze && scent.count > 0 {
            let grid =
                gpu.constant("scent grid", &[ScentGrid::new(scene, simulation.origin)], wgpu::BufferUsages::UNIFORM);
            let resources =
                [(0, view.as_entire_binding()), (2, grid.as_entire_binding()), (3, scent.published.resource())];
            let entries = (Shader::Medium.entry("haze_vertex"), "haze_fragment");
            Brush::new(gpu, style, entries, (Depth::Clear, None), resources).take_up(pass);
            pass.draw(0..6 * scent.count, 0..1);
        }
    }
}

#[test]
fn streaks_are_as_long_as_the_shaders_assume() {
    assert_eq!(crate::gpu::shaders::tests::constant(Shader::Medium, "STREAK_POINTS"), STREAK_POINTS);
}
