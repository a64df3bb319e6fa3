//! One boid at one step: what it sees, and how the rules add up to its next velocity.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::DVec3;
use stormo::{Animal, Scene};

use super::alarms::Alarm;
use super::news::random_on_axis;
use super::obstacles::Obstacle;
use super::turns::Turn;
use crate::neighbors::Rule;
use crate::support::*;

/// A scene's settings, read once, since every boid asks for them at every step.
pub struct World {
    pub rate: f64,
    pub size: DVec3,
    pub wrap: Option<DVec3>,
    pub has_steer_edges: bool,
    pub scare_radius: f64,
    pub warning: f64,
    /// The number from which the kernels draw their random numbers.
    pub seed: u32,
    pub obstacles: Vec<Obstacle>,
    species: Vec<Species>,
}

struct Species {
    numbers: HashMap<String, f64>,
    rule: Rule,
}

impl World {
    pub fn of(scene: &Scene) -> Self {
        let settings = Settings::of(scene);
        let species = |index: usize| {
            let table = settings.value(&format!("species.{index}")).as_table().unwrap();
            let keys = table.iter().filter(|(_, value)| value.is_float() || value.is_integer()).map(|(key, _)| key);
            let numbers = keys.map(|key| (key.clone(), settings.number(&format!("species.{index}.{key}"))));
            Species { numbers: numbers.collect(), rule: Rule::of(&settings, index as u32) }
        };
        Self {
            rate: settings.number("rate"),
            size: settings.world_size(),
            wrap: settings.wrap(),
            has_steer_edges: settings.word("world.edges") == "steer",
            scare_radius: settings.number("predator.0.scare_radius"),
            warning: settings.number("predator.0.warning"),
            seed: fastrand::Rng::with_seed(settings.number("seed") as u64).u32(..),
            obstacles: (0..settings.entries("obstacle")).map(|index| Obstacle::of(&settings, index)).collect(),
            species: (0..settings.entries("species")).map(species).collect(),
        }
    }

    pub fn steps_in(&self, seconds: f64) -> u32 {
        ((seconds * self.rate).round() as u32).max(1)
    }
}

/// What a boid carries from step to step, and the library does not show.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub fright: f64,
    pub turn: Option<Turn>,
    pub alarm: Option<Alarm>,
}

/// All that a step reads. Each list is in the order of the ids, which count from 0.
pub struct State<'a> {
    pub step: u32,
    pub boids: &'a [Animal],
    /// The boids a step before. Empty at the first step.
    pub earlier: &'a [Animal],
    pub memories: &'a [Memory],
    pub predator: &'a Animal,
}

pub struct Twin<'a> {
    pub world: &'a World,
    pub state: &'a State<'a>,
    pub me: &'a Animal,
    neighbors: OnceCell<Vec<&'a Animal>>,
}

impl<'a> Twin<'a> {
    pub fn new(world: &'a World, state: &'a State<'a>, me: &'a Animal) -> Self {
        Self { world, state, me, neighbors: OnceCell::new() }
    }

    /// A setting of its own species.
    pub fn key(&self, key: &str) -> f64 {
        self.world.species[self.me.species as usize].numbers[key]
    }

    /// A duration among those settings, in steps.
    pub fn steps(&self, key: &str) -> u32 {
        self.world.steps_in(self.key(key))
    }

    /// Its own, by `variety`.
    pub fn cruise_speed(&self) -> f64 {
        let preferred = self.key("cruise_speed") * (1.0 + self.key("variety") * random_on_axis(self.me.id, 0));
        preferred.clamp(self.key("min_speed"), self.key("max_speed"))
    }

    pub fn rule(&self) -> &Rule {
        &self.world.species[self.me.species as usize].rule
    }

    pub fn memory_of(&self, boid: &Animal) -> Memory {
        self.state.memories[boid.id as usize]
    }

    pub fn heading(&self) -> DVec3 {
        velocity(self.me).normalize()
    }

    /// Level, and to the right of its heading.
    pub fn right(&self) -> DVec3 {
        velocity(self.me).cross(DVec3::Y).normalize()
    }

    pub fn offset_to(&self, other: &Animal) -> DVec3 {
        short_way(position(other) - position(self.me), self.world.wrap)
    }

    pub fn neighbors(&self) -> &[&'a Animal] {
        self.neighbors.get_or_init(|| {
            let found = self.rule().neighbors(self.me, self.state.boids, 0.0);
            found.iter().map(|(_, id)| &self.state.boids[*id as usize]).collect()
        })
    }

    /// Its neighbors of its own species.
    pub fn kin(&self) -> Vec<&'a Animal> {
        self.neighbors().iter().copied().filter(|other| other.species == self.me.species).collect()
    }

    /// The vector **c** of docs/model.md: short inside the flock, and long at its edge.
    pub fn lopsidedness(&self) -> DVec3 {
        let offsets: Vec<DVec3> = self.kin().iter().map(|other| self.offset_to(other)).collect();
        if offsets.is_empty() {
            return DVec3::ZERO;
        }
        offsets.iter().sum::<DVec3>() / offsets.iter().map(|offset| offset.length()).sum::<f64>()
    }

    /// Whether 32 bits may give it other neighbors, now or a step before, when they set its spacing.
    pub fn has_a_borderline_neighbor(&self) -> bool {
        [self.state.boids, self.state.earlier]
            .into_iter()
            .any(|boids| boids.get(self.me.id as usize).is_some_and(|me| self.rule().is_borderline(me, boids)))
    }

    pub fn next_memory(&self) -> Memory {
        Memory { fright: self.next_fright(), turn: self.next_turn(), alarm: self.next_alarm() }
    }

    /// Before any obstacle stops it. `memory` is its `next_memory`, since it acts on news in the step that brings it.
    pub fn next_velocity(&self, memory: &Memory) -> DVec3 {
        let mut calm = self.ordinary_rules() + self.turning(memory.turn);
        if self.world.has_steer_edges {
            calm += self.world_rules();
        }
        let escape = self.flee_and_regroup() + (1.0 - self.urgency()) * self.startle(memory.alarm) + self.dodge();
        let acceleration = calm.lerp(calm.clamp_length_max(self.key("max_force")), self.urgency()) + escape;
        let bearable = self.world.species[self.me.species as usize].numbers.get("max_acceleration");
        let acceleration = self.in_flight(acceleration).clamp_length_max(bearable.copied().unwrap_or(f64::MAX.sqrt()));
        let velocity = velocity(self.me) + acceleration / self.world.rate;
        velocity.clamp_length(self.key("min_speed"), self.key("max_speed"))
    }

    fn in_flight(&self, wanted: DVec3) -> DVec3 {
        let bank = f64::from(self.me.bank).to_radians().clamp(-1.5, 1.5);
        let lag = (-1.0 / (self.key("inertia") * self.world.rate)).exp();
        wanted + lag * (9.81 * bank.tan() - wanted.dot(self.right())) * self.right()
            - self.key("sink") * 9.81 * ((1.0 - bank.cos()) * DVec3::Y + self.heading().y * self.heading())
    }
}
