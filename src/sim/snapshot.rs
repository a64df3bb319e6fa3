//! Reads all the animals back, without keeping the GPU waiting.

use glam::{DVec3, Vec3};

use super::state::{CUT_SHORT, Hunt, Life, Memory, Motion, Place, Pose};
use super::{Animal, Origin, PendingSurvey, Simulation, cut_short};
use crate::error::Result;
use crate::gpu::{Gpu, Pending};
use crate::scene::{Scene, World};

/// One state of a run, on its way to the CPU. The run can go on meanwhile.
pub(crate) struct Snapshot {
    gpu: Gpu,
    scene: Scene,
    origin: Origin,
    survey: PendingSurvey,
    hunt: Pending<Hunt>,
    places: Pending<Place>,
    motions: Pending<Motion>,
    poses: Pending<Pose>,
    memories: Pending<Memory>,
    lives: Pending<Life>,
    /// Of the boids and of the hunters, if there is a flow.
    over_ground: Option<[Pending<Motion>; 2]>,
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
            origin: self.origin,
            survey: self.request_survey(),
            hunt: gpu.request(&buffers.hunt, 1),
            places: gpu.request(&buffers.flock.places, slots),
            motions: gpu.request(&buffers.flock.motions, slots),
            poses: gpu.request(&buffers.flock.poses, slots),
            memories: gpu.request(&buffers.flock.memories, slots),
            lives: gpu.request(&buffers.lives.newest, buffers.lives.slots),
            over_ground: self.request_ground_motions(slots),
        }
    }
}

impl Snapshot {
    /// Waits for the copies, and fails if any search up to them was cut short.
    pub fn animals(self) -> Result<Animals> {
        self.survey.wait()?;
        let (hunt, places, motions) = (self.hunt.wait()?[0], self.places.wait()?, self.motions.wait()?);
        if motions[..hunt.count as usize].iter().any(|motion| motion.tag & CUT_SHORT != 0) {
            return Err(cut_short(&self.gpu));
        }
        let (poses, memories, lives) = (self.poses.wait()?, self.memories.wait()?, self.lives.wait()?);
        let (boids_over_ground, hunters_over_ground) = match self.over_ground {
            Some([boids, hunters]) => (boids.wait()?, hunters.wait()?),
            None => Default::default(),
        };
        // Sorting these is much quicker than sorting whole animals.
        let mut order: Vec<u64> =
            (0..hunt.count).zip(&places).map(|(index, place)| u64::from(place.id) << 32 | u64::from(index)).collect();
        order.sort_unstable();
        let boid = |index: usize| {
            let mut boid = Animal::from_boid(&places[index], &motions[index], &poses[index], &memories[index]);
            if let Some(life) = lives.get(index) {
                life.describe(&mut boid, &self.scene);
            }
            boid.in_scene(self.origin, boids_over_ground.get(index))
        };
        Ok(Animals {
            boids: order.iter().map(|key| boid(*key as u32 as usize)).collect(),
            predators: hunt.predators(self.origin, &hunters_over_ground),
        })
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
    let [from, to] = [earlier, later].map(|animal| DVec3::from(animal.precise_position()));
    let position = from + (world.short_way((to - from).as_vec3()) * blend).as_dvec3();
    let position = if world.wraps() { world.short_way(position.as_vec3()).as_dvec3() } else { position };
    Animal {
        flow: Vec3::from(earlier.flow).lerp(later.flow.into(), blend).into(),
        velocity: Vec3::from(earlier.velocity).lerp(later.velocity.into(), blend).into(),
        bank: mix(earlier.bank, later.bank),
        beat: (earlier.beat + blend * (later.beat - earlier.beat).rem_euclid(1.0)).fract(),
        effort: mix(earlier.effort, later.effort),
        ..later.clone()
    }
    .placed_at(position.into())
}
