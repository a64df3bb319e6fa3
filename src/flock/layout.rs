//! What a scene needs memory for.

use glam::UVec3;

use crate::scene::Scene;
use crate::shaders::gpu::dispatch::WORKGROUP;

/// A flock's buffers are allocated anew only when this changes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    /// The most boids.
    pub slots: u32,
    pub has_lives: bool,
    pub has_bands: bool,
    pub has_rule_memory: bool,
    pub has_far_sight: bool,
    pub has_sources: bool,
    pub pheromone_cells: UVec3,
}

impl Layout {
    pub fn new(scene: &Scene) -> Self {
        Self {
            slots: scene.count().max(scene.population_limit()),
            has_lives: scene.has_lives(),
            has_bands: scene.has_bands(),
            has_rule_memory: scene.has_rule_memory(),
            has_far_sight: scene.has_far_sight(),
            has_sources: scene.has_sources(),
            pheromone_cells: scene.pheromone_cells().0,
        }
    }

    /// A batch's kernels are compiled for the sizes of its buffers, so it has only a few sizes.
    pub fn in_batch(self) -> Self {
        Self { slots: self.slots.next_power_of_two().max(WORKGROUP), ..self }
    }
}
