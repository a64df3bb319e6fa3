//! How a live count is shared among the species, and how large a stage it gets.

use crate::gpu::Gpu;
use crate::scene::Scene;

/// The most boids that the viewer starts with on a software adapter, unless the user gave a count.
const SOFTWARE_COUNT: u32 = 1000;
/// A live count can crowd a stage this many times over. After that the stage grows with it.
const CROWDING: u32 = 4;

#[derive(Clone)]
pub(super) struct Crowd {
    /// The counts that were last given to each species, whose proportions the count keeps.
    pub mix: Vec<u32>,
    /// The count that the stage is made for.
    pub room: u32,
}

/// Lowers a count that the user did not choose, on a slow adapter.
pub(super) fn fitted(gpu: &Gpu, mut scene: Scene) -> Scene {
    if !scene.count_given.0 && gpu.is_software() && scene.count() > SOFTWARE_COUNT {
        scene.share_count(SOFTWARE_COUNT);
    }
    scene
}

impl Crowd {
    /// Says so, if the scene's count was lowered for a slow adapter.
    pub fn lowering(&self, scene: &Scene) -> Option<String> {
        let (shown, full) = (scene.count(), self.mix.iter().sum::<u32>());
        let is_lowered = !scene.count_given.0 && shown < full;
        is_lowered.then(|| format!("No GPU in use, so showing {shown} of {full} boids; you may ask for more."))
    }

    pub fn mixed(&self, mut scene: Scene) -> Scene {
        scene.species.iter_mut().zip(&self.mix).for_each(|(species, count)| species.count = *count);
        scene
    }

    /// Scales the stage for a count, and returns how many times as long it is.
    pub fn make_room(&mut self, scene: &mut Scene, room: u32) -> f32 {
        let times = room as f32 / std::mem::replace(&mut self.room, room) as f32;
        scene.scale_for_count(times);
        scene.world.growth(times)
    }

    /// A stage never shrinks in mid-run, since a wrapped one would move the boids.
    pub fn grow(&mut self, scene: &mut Scene) -> f32 {
        self.make_room(scene, self.room.max(scene.count() / CROWDING))
    }

    /// The smaller stage that a reset gives, if the count has come down. `own` is the room that its source gave it.
    pub fn smaller_room(&self, scene: &Scene, own: u32) -> Option<u32> {
        Some(scene.count().max(own)).filter(|room| *room < self.room)
    }
}
