//! Draws what is made of lines: the trails, and the highlighted boid's view and forces.

use super::Style;
use super::brush::{Brush, Depth};
use crate::gpu::Gpu;
use crate::gpu::shaders::Shader;
use crate::measure::Inspector;
use crate::sim::Simulation;

pub(super) struct Lines<'a> {
    pub gpu: &'a Gpu,
    pub style: Style,
    pub view: &'a wgpu::Buffer,
    pub simulation: &'a Simulation,
}

impl Lines<'_> {
    pub fn draw_trails(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(history) = &self.simulation.history else { return };
        let resources = (0..).zip([self.view, &history.marks].map(wgpu::Buffer::as_entire_binding));
        let entries = (Shader::Trails.entry("trail_vertex"), "line_fragment");
        Brush::new(self.gpu, self.style, entries, (Depth::Clear, None), resources).take_up(pass);
        pass.draw(0..6 * history.mark_count, 0..1);
    }

    pub fn draw_highlight(&self, pass: &mut wgpu::RenderPass<'_>, inspector: &Inspector) {
        let state = &self.simulation.buffers;
        let buffers =
            [(0, self.view), (1, &inspector.inspection), (2, &inspector.neighbors), (20, &state.flock.places)];
        let resources = buffers.map(|(binding, buffer)| (binding, buffer.as_entire_binding()));
        let resources = resources.into_iter().chain(state.sorted.reading().into_iter().take(2));
        let entries = (Shader::Highlight.entry("highlight_vertex"), "line_fragment");
        Brush::new(self.gpu, self.style, entries, (Depth::OnTop, None), resources).take_up(pass);
        pass.draw_indirect(&inspector.inspection, 0);
    }
}
