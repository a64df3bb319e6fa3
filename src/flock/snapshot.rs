//! Reads all the animals back, without keeping the GPU waiting.

use glam::{DVec3, Vec3};

use super::Flock;
use super::animal::{Animal, Life};
use super::bounds::PendingBounds;
use super::by_id::order_by_id;
use super::origin::Origin;
use crate::error::Result;
use crate::gpu::Pending;
use crate::scene::{MAX_PREDATORS, Scene, World};
use crate::shaders::flock::boid::{Memory, Motion, Place, Pose};
use crate::shaders::flock::run_state::RunState;

/// One state of a run, on its way to the CPU. The run can go on meanwhile.
pub(crate) struct Snapshot {
    scene: Scene,
    origin: Origin,
    bounds: PendingBounds,
    run_state: Pending<RunState>,
    places: Pending<Place>,
    motions: Pending<Motion>,
    poses: Pending<Pose>,
    memories: Pending<Memory>,
    lives: Pending<Life>,
    rule_memories: Pending<[f32; 4]>,
    /// As `GroundMotions` has them, if there is a flow.
    over_ground: Option<Pending<Motion>>,
}

/// Each in order of id.
pub(crate) struct Animals {
    pub boids: Vec<Animal>,
    pub predators: Vec<Animal>,
}

impl Flock {
    pub fn snapshot(&self) -> Snapshot {
        let (gpu, buffers, slots) = (&self.gpu, &self.buffers, self.slots());
        Snapshot {
            scene: self.scene.clone(),
            origin: self.origin,
            bounds: self.request_bounds(),
            run_state: gpu.request(&buffers.run_state, 1),
            places: gpu.request(&buffers.newest.places, slots),
            motions: gpu.request(&buffers.newest.motions, slots),
            poses: gpu.request(&buffers.newest.poses, slots),
            memories: gpu.request(&buffers.newest.memories, slots),
            lives: gpu.request(&buffers.lives.newest.cast(), buffers.lives.slots),
            rule_memories: gpu.request(&buffers.rule_memories.newest.cast(), buffers.rule_memories.slots),
            over_ground: self.ground_motions(slots).map(|motions| motions.request(gpu)),
        }
    }

    /// Those that have entered and not yet left, in order of id. Waits for the GPU.
    pub fn predators(&self) -> Result<Vec<Animal>> {
        let over_ground = self.ground_motions(0).map(|motions| motions.request(&self.gpu).wait()).transpose()?;
        Ok(predators(&self.run_state()?, self.origin, &over_ground.unwrap_or_default()))
    }
}

/// `over_ground` is empty if there is no flow.
fn predators(run_state: &RunState, origin: Origin, over_ground: &[Motion]) -> Vec<Animal> {
    let mut present = Vec::new();
    for (slot, predator) in run_state.predators.iter().enumerate() {
        let animal = Animal::from_predator(slot as u32, predator);
        present.extend(animal.map(|animal| animal.in_scene(origin, over_ground.get(slot))));
    }
    present
}

impl Snapshot {
    /// Waits for the copies. Fails if any step up to them was not exact.
    pub fn animals(self) -> Result<Animals> {
        self.bounds.wait()?;
        let (run_state, places, motions) = (self.run_state.wait()?[0], self.places.wait()?, self.motions.wait()?);
        let (poses, memories, lives) = (self.poses.wait()?, self.memories.wait()?, self.lives.wait()?);
        let rule_memories = self.rule_memories.wait()?;
        let over_ground = self.over_ground.map(Pending::wait).transpose()?.unwrap_or_default();
        let (boids_over_ground, predators_over_ground) =
            over_ground.split_at(over_ground.len().saturating_sub(MAX_PREDATORS));
        let order = order_by_id(&places[..places.len().min(run_state.count as usize)]);
        let boid = |index: usize| {
            let mut boid = Animal::from_boid(&places[index], &motions[index], &poses[index], &memories[index]);
            if let Some(life) = lives.get(index) {
                life.describe(&mut boid, &self.scene);
            }
            boid.memory = rule_memories.get(index).copied().unwrap_or_default();
            boid.in_scene(self.origin, boids_over_ground.get(index))
        };
        Ok(Animals {
            boids: order.into_iter().map(|index| boid(index as usize)).collect(),
            predators: predators(&run_state, self.origin, predators_over_ground),
        })
    }
}

impl Animals {
    /// The animals of `later`, which is the next step, placed `blend` of the way from this one to it, as a film draws
    /// them.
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
