//! One animal as callers see it, and its conversion to and from the GPU's arrays.

use glam::{DVec3, Vec3, Vec4};

use super::origin::Origin;
use crate::scene::Scene;
use crate::shaders::flock::boid::{Memory, Motion, Place, Pose, SPECIES_MASK};
use crate::shaders::flock::life::{LEADING, MOST_GENE, PULL_SHIFT};
use crate::shaders::flock::run_state::{APPROACHING, AWAY, Predator};

/// The largest coordinate or speed that a run can be given. Their products stay finite in 32 bits.
pub(crate) const MAX_COORDINATE: f32 = 1e9;
pub(crate) const MAX_VELOCITY: f32 = 1e6;

/// A boid or a predator at one step, in meters, seconds and degrees.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Animal {
    /// Stable for its life, and unique among boids or among predators.
    pub id: u32,
    /// Its position in the scene's list of species, or of predators.
    pub species: u32,
    /// Where it is; y is up. Far from zero, [`Self::precise_position`] has more digits.
    pub position: [f32; 3],
    /// How its position changes.
    pub velocity: [f32; 3],
    /// The part of its velocity that a flow gives it. It faces along the rest.
    pub flow: [f32; 3],
    /// Roll about the heading, positive with the right wing down.
    pub bank: f32,
    /// Phase of the wing or tail beat, from 0 to 1.
    pub beat: f32,
    /// Strength of the beat, from 0 (gliding) to 1.
    pub effort: f32,
    /// How many neighbors it steered by in the last step.
    pub neighbors: u32,
    /// From 0 to 1: how hard it has lately had to flee, or how much pheromone it has smelled.
    pub fear: f32,
    /// Whether it has broken away as a leader.
    pub is_leader: bool,
    /// Only for a boid in a run with evolution. A run ignores that of the boids it starts from.
    pub heritage: Option<Heritage>,
    /// The four numbers that the scene's own rules keep for it.
    pub memory: [f32; 4],
    /// What `position` was rounded from, if it was.
    pub(crate) unrounded: Option<DVec3>,
    /// Whether it comes from a file that does not show its velocity, which is then 0 here.
    pub(crate) lacks_velocity: bool,
}

/// An evolving boid's energy, and its own rule weights.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heritage {
    /// It breeds at 1, and starves below 0.
    pub energy: f32,
    /// Its weight of keeping its distance.
    pub separation: f32,
    /// Its weight of matching its neighbors' velocity.
    pub alignment: f32,
    /// Its weight of moving toward its neighbors.
    pub cohesion: f32,
    /// Its weight of fleeing.
    pub flee: f32,
}

/// As `pack_life` in shaders/flock/life.wgsl packs it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Life {
    genes: [u16; 4],
    energy: f32,
    lead: u32,
}

impl Life {
    /// Adds what it says to a boid.
    pub fn describe(&self, boid: &mut Animal, scene: &Scene) {
        let genes = Vec4::from(self.genes.map(f32::from)) * MOST_GENE / f32::from(u16::MAX);
        let [separation, alignment, cohesion, flee] =
            (genes * scene.species[boid.species as usize].evolving_weights()).into();
        boid.is_leader = self.lead >> PULL_SHIFT == LEADING;
        boid.heritage =
            scene.evolution.enabled.then_some(Heritage { energy: self.energy, separation, alignment, cohesion, flee });
    }
}

impl Animal {
    /// A boid of the first species, to start a run with.
    pub fn new(id: u32, position: [f32; 3], velocity: [f32; 3]) -> Self {
        Self { id, position, velocity, ..Self::default() }
    }

    /// The same animal at a position of 64 bits, such as one on a map.
    #[must_use]
    pub fn placed_at(self, position: [f64; 3]) -> Self {
        let (precise, rounded) = (DVec3::from(position), DVec3::from(position).as_vec3());
        Self { position: rounded.into(), unrounded: (rounded.as_dvec3() != precise).then_some(precise), ..self }
    }

    /// Its position, with the digits that `position` cannot hold.
    pub fn precise_position(&self) -> [f64; 3] {
        let rounded = Vec3::from(self.position);
        // A caller may have changed `position` since.
        self.unrounded.filter(|precise| precise.as_vec3() == rounded).unwrap_or(rounded.as_dvec3()).into()
    }

    /// Its velocity through the water or the air.
    pub(crate) fn own_velocity(&self) -> Vec3 {
        Vec3::from(self.velocity) - Vec3::from(self.flow)
    }

    /// Converts from the GPU's terms to the caller's: adds the origin to its position, and the flow to its velocity.
    pub(super) fn in_scene(mut self, origin: Origin, over_ground: Option<&Motion>) -> Self {
        if let Some(Motion { velocity, .. }) = over_ground {
            (self.velocity, self.flow) = (velocity.to_array(), (velocity - Vec3::from(self.velocity)).into());
        }
        let position = origin.to_scene(self.position.into());
        self.placed_at(position.into())
    }

    /// The reverse of `in_scene`.
    pub(crate) fn into_local(self, origin: Origin, scene: &Scene) -> Self {
        Self {
            position: origin.start_at(scene, self.precise_position().into()).into(),
            velocity: self.own_velocity().into(),
            flow: [0.0; 3],
            unrounded: None,
            ..self
        }
    }

    pub(super) fn from_boid(place: &Place, motion: &Motion, pose: &Pose, memory: &Memory) -> Self {
        Self {
            id: place.id,
            species: motion.tag & SPECIES_MASK,
            position: place.position.into(),
            velocity: motion.velocity.into(),
            bank: pose.bank.to_degrees(),
            beat: pose.beat,
            effort: pose.effort,
            neighbors: pose.neighbors,
            fear: memory.fear,
            ..Self::default()
        }
    }

    pub(crate) fn into_boid(self) -> (Place, Motion, Pose) {
        (
            Place { position: self.position.into(), id: self.id },
            Motion { velocity: self.velocity.into(), tag: self.species },
            Pose { bank: self.bank.to_radians(), beat: self.beat, effort: self.effort, neighbors: self.neighbors },
        )
    }

    pub(crate) fn into_predator(self) -> Predator {
        Predator {
            position: self.position.into(),
            velocity: self.velocity.into(),
            phase: APPROACHING,
            timer: 0.0,
            bank: self.bank.to_radians(),
            beat: self.beat,
            effort: self.effort,
            presence: 1.0,
        }
    }

    /// `None` for one that has not entered, or has left.
    pub(crate) fn from_predator(slot: u32, predator: &Predator) -> Option<Self> {
        (predator.phase != AWAY).then(|| Self {
            species: slot,
            bank: predator.bank.to_degrees(),
            beat: predator.beat,
            effort: predator.effort,
            ..Self::new(slot, predator.position.into(), predator.velocity.into())
        })
    }
}
