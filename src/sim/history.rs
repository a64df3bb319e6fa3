//! Keeps the recent past of the boids, or of a sample of a large flock, for trails.

use glam::Vec3;

use super::buffers::Buffers;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, Scan, Task};
use crate::scene::Scene;

/// About this many of a larger flock are followed, and always the same ones.
pub(crate) const MOST_FOLLOWED: u32 = 30_000;
const LAYERS: u32 = 24;

shared_structs! {
    History;
    Mark {
        position: Vec3,
        step: u32,
        velocity: Vec3,
        tag: u32,
    }
    Sampling {
        steps: u32,
        chance: u32,
    }
}

pub(crate) struct History {
    pub marks: wgpu::Buffer,
    pub mark_count: u32,
    /// From one layer to the next, and in all.
    pub steps: u32,
    pub span: u32,
    pub(super) tasks: Vec<Task>,
}

impl History {
    pub(super) fn new(gpu: &Gpu, buffers: &Buffers, scene: &Scene) -> Self {
        let (count, span) = (buffers.slots(), scene.steps_in(scene.look.trails.into()).max(1));
        let steps = span.div_ceil(LAYERS);
        let chance = (f64::from(u32::MAX) * f64::from(MOST_FOLLOWED) / f64::from(count)) as u32;
        let sampling = gpu.constant("sampling", &[Sampling { steps, chance }], wgpu::BufferUsages::UNIFORM);
        // With room for a sample that comes out large.
        let mark_count = LAYERS * count.min(MOST_FOLLOWED + MOST_FOLLOWED / 20);
        let marks = gpu.storage::<Mark>("marks", mark_count);
        let slots = gpu.storage::<u32>("mark slots", Scan::padded(count));

        let [places, motions, _, memories] = buffers.flock.bindings();
        let chosen = [(0, &sampling), (1, &slots), (3, &buffers.hunt), places];
        let written = [&chosen[..], &[(2, &marks), motions, memories]].concat();
        let mut tasks = vec![(Kernel::new(gpu, Shader::History.entry("choose"), &chosen), Scan::padded(count))];
        tasks.extend(Scan::new(gpu, &slots, 0).tasks);
        tasks.push((Kernel::new(gpu, Shader::History.entry("leave_marks"), &written), count));
        Self { marks, mark_count, steps, span, tasks }
    }
}

#[test]
fn there_are_as_many_layers_as_the_shaders_assume() {
    assert_eq!(crate::gpu::shaders::tests::constant(Shader::History, "LAYERS"), LAYERS);
}
