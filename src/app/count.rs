//! How the viewer shares a changing count among the species, and sizes the world for it.

use crate::gpu::Gpu;
use crate::scene::Scene;

/// The most boids that the viewer starts with on a software adapter, unless the user chose a count.
const SOFTWARE_COUNT: u32 = 1000;
/// The count may reach this many times what the world is sized for. Beyond that, the world grows.
const MAX_OVERFILL: u32 = 4;

/// What the viewer must know about the count that the running scene does not say.
#[derive(Clone)]
pub(super) struct LiveCount {
    /// The counts that the user or the source last gave each species. A new total keeps their proportions.
    pub species_counts: Vec<u32>,
    /// The count that the world is sized for.
    pub world_sized_for: u32,
    /// Whether the user chose the count, which is then never lowered for a software adapter.
    pub is_chosen: bool,
}

/// Scales a world that is sized for `from` boids to suit `to`.
pub(super) fn resize_world(scene: &mut Scene, from: u32, to: u32) {
    scene.scale_for_count(to as f32 / from as f32);
}

impl LiveCount {
    /// A software adapter is slow, so it gets fewer boids unless the user chose the count.
    pub fn lowered_for(&self, gpu: &Gpu, mut scene: Scene) -> Scene {
        if !self.is_chosen && gpu.is_software() && scene.count() > SOFTWARE_COUNT {
            scene.share_count(SOFTWARE_COUNT);
        }
        scene
    }

    /// What to tell the user, if `lowered_for` lowered this scene's count.
    pub fn lowered_notice(&self, scene: &Scene) -> Option<String> {
        let (shown, full) = (scene.count(), self.species_counts.iter().sum::<u32>());
        let is_lowered = !self.is_chosen && shown < full;
        is_lowered.then(|| format!("No GPU in use, so showing {shown} of {full} animals."))
    }

    /// The scene with its full counts, if `lowered_for` lowered them.
    pub fn unlowered(&self, scene: Scene) -> Scene {
        if self.lowered_notice(&scene).is_some() { self.with_species_counts(scene) } else { scene }
    }

    pub fn with_species_counts(&self, mut scene: Scene) -> Scene {
        for (species, count) in scene.species.iter_mut().zip(&self.species_counts) {
            species.count = *count;
        }
        scene
    }

    /// Scales the world to suit `count` boids.
    pub fn size_world_for(&mut self, scene: &mut Scene, count: u32) {
        resize_world(scene, self.world_sized_for, count);
        self.world_sized_for = count;
    }

    /// Enlarges an overfilled world. A world never shrinks during a run, since a wrapped one would move the boids.
    pub fn grow_world(&mut self, scene: &mut Scene) {
        self.size_world_for(scene, self.world_sized_for.max(scene.count() / MAX_OVERFILL));
    }

    /// The count that a reset should size the world for, if that would shrink the world. It is never below `least`.
    pub fn smaller_world_count(&self, scene: &Scene, least: u32) -> Option<u32> {
        let count = scene.count().max(least);
        (count < self.world_sized_for).then_some(count)
    }
}
