//! Reads all the animals back, without keeping the GPU waiting.

use glam::Vec3;

use super::state::{CUT_SHORT, Hunt, Life, Memory, Motion, Place, Pose};
use super::{Animal, Simulation, Survey, cut_short};
use crate::error::Result;
use crate::gpu::{Gpu, Pending};
use crate::scene::{Scene, World};

/// One state of a run, on its way to the CPU. The run can go on meanwhile.
pub(crate) struct Snapshot {
    gpu: Gpu,
    scene: Scene,
    survey: Pending<Survey>,
    hunt: Pending<Hunt>,
    places: Pending<Place>,
    motions: Pending<Motion>,
    poses: Pending<Pose>,
    memories: Pending<Memory>,
    lives: Pending<Life>,
}

/// Each in order of id.
pub(crate) struct Animals {
    pub boids: Vec<Animal>,
    pub predators: Vec<Animal>,
}

impl Simulation {
    pub(crate) fn snapshot(&self) -> Snapshot {
        let (gpu, buffers, slots) = (&self.gpu, &self.buffers, self.buffers.slots());
        Snapshot {
            gpu: gpu.clone(),
            scene: self.scene.clone(),
            survey: gpu.request(&buffers.survey, 1),
            hunt: gpu.request(&buffers.hunt, 1),
            places: gpu.request(&buffers.flock.places, slots),
            motions: gpu.request(&buffers.flock.motions, slots),
            poses: gpu.request(&buffers.flock.poses, slots),
            memories: gpu.request(&buffers.flock.memories, slots),
            lives: gpu.request(&buffers.lives.newest, buffers.lives.slots),
        }
    }
}

impl Snapshot {
    /// Waits for the copies, and fails if any search up to them was cut short.
    pub fn animals(self) -> Result<Animals> {
        self.survey.wait()?[0].unless_cut_short(&self.gpu)?;
        let (hunt, places, motions) = (self.hunt.wait()?[0], self.places.wait()?, self.motions.wait()?);
        if motions[..hunt.count as usize].iter().any(|motion| motion.tag & CUT_SHORT != 0) {
            return Err(cut_short(&self.gpu));
        }
        let (poses, memories, lives) = (self.poses.wait()?, self.memories.wait()?, self.lives.wait()?);
        // Sorting these is much quicker than sorting whole animals.
        let mut order: Vec<u64> =
            (0..hunt.count).zip(&places).map(|(index, place)| u64::from(place.id) << 32 | u64::from(index)).collect();
        order.sort_unstable();
        let boid = |index: usize| {
            let mut boid = Animal::from_boid(&places[index], &motions[index], &poses[index], &memories[index]);
            if let Some(life) = lives.get(index) {
                life.describe(&mut boid, &self.scene);
            }
            boid
        };
        Ok(Animals { boids: order.iter().map(|key| boid(*key as u32 as usize)).collect(), predators: hunt.predators() })
    }
}

impl Animals {
    /// Those of the next step, `blend` of the way from here to there, as a film draws them.
    pub fn toward(&self, later: &Self, blend: f32, world: &World) -> Self {
        let all_between = |earlier: &[Animal], later: &[Animal]| {
            let one = |later: &Animal| match earlier.binary_search_by_key(&later.id, |animal| animal.id) {
                Ok(index) => between(&earlier[index], later, blend, world),
                Err(_) => later.clone(),
            };
            later.iter().map(one).collect()
        };
        Self {
            boids: all_between(&self.boids, &later.boids),
            predators: all_between(&self.predators, &later.predators),
        }
    }
}

fn between(earlier: &Animal, later: &Animal, blend: f32, world: &World) -> Animal {
    let mix = |earlier: f32, later: f32| earlier + (later - earlier) * blend;
    let (from, to) = (Vec3::from(earlier.position), Vec3::from(later.position));
    Animal {
        position: world.short_way(from + world.short_way(to - from) * blend).into(),
        velocity: Vec3::from(earlier.velocity).lerp(later.velocity.into(), blend).into(),
        bank: mix(earlier.bank, later.bank),
        beat: (earlier.beat + blend * (later.beat - earlier.beat).rem_euclid(1.0)).fract(),
        effort: mix(earlier.effort, later.effort),
        ..later.clone()
    }
}
