//! The columns of tracks, links and measures. A rule's columns are there only if the scene uses that rule.

use std::sync::Arc;

use super::{Cells, Rows, Table};
use crate::error::Result;
use crate::flock::{Animal, Animals, Origin};
use crate::io::{Moment, Schedule};
use crate::measure::Measures;
use crate::scene::Scene;
use crate::search::Link;

/// This many rows are turned into columns at a time, so that a large flock is not copied whole.
const BATCH_ROWS: usize = 1 << 16;
const FLOW: [&str; 3] = ["flow_x", "flow_y", "flow_z"];
const MEMORY: [&str; 4] = ["memory_0", "memory_1", "memory_2", "memory_3"];
const WEIGHTS: [&str; 4] = ["separation", "alignment", "cohesion", "flee"];

fn whole<T>(items: &[T], of: impl Fn(&T) -> u32) -> Cells {
    Cells::Whole(items.iter().map(|item| of(item).into()).collect())
}

fn single<T, C: Into<Option<f32>>>(items: &[T], of: impl Fn(&T) -> C) -> Cells {
    Cells::Single(items.iter().map(|item| of(item).into().unwrap_or(f32::NAN)).collect())
}

/// The columns that optional rules add: the pheromone, leaders, evolution, a flow, and the scene's own.
pub(crate) fn rule_columns(scene: &Scene, animals: &[Animal]) -> Rows<'static> {
    let mut rows = Rows::new();
    rows.extend(scene.pheromone.enabled.then(|| fear_column(animals)));
    rows.extend(scene.has_leaders().then(|| ("leader", whole(animals, |animal| animal.is_leader.into()))));
    if scene.evolution.enabled {
        let values = |animal: &Animal| {
            animal.heritage.map(|own| [own.energy, own.separation, own.alignment, own.cohesion, own.flee])
        };
        let names = ["energy"].into_iter().chain(WEIGHTS).enumerate();
        rows.extend(names.map(|(index, name)| (name, single(animals, |animal| values(animal).map(|own| own[index])))));
    }
    if scene.has_flow() {
        rows.extend([0, 1, 2].map(|axis| (FLOW[axis], single(animals, |animal| animal.flow[axis]))));
    }
    if scene.has_rule_memory() {
        rows.extend([0, 1, 2, 3].map(|index| (MEMORY[index], single(animals, |animal| animal.memory[index]))));
    }
    rows
}

/// The columns that every animal has, from `x` to `neighbors`.
pub(crate) fn state_columns(origin: Origin, animals: &[Animal]) -> Rows<'static> {
    let coordinate = |axis: usize| match origin.is_zero() {
        true => single(animals, |animal| animal.position[axis]),
        false => Cells::Double(animals.iter().map(|animal| animal.precise_position()[axis]).collect()),
    };
    let velocity = |animal: &Animal, axis: usize| (!animal.lacks_velocity).then_some(animal.velocity[axis]);
    let mut rows = Rows::new();
    rows.extend([0, 1, 2].map(|axis| (["x", "y", "z"][axis], coordinate(axis))));
    rows.extend([0, 1, 2].map(|axis| (["vx", "vy", "vz"][axis], single(animals, |animal| velocity(animal, axis)))));
    rows.extend(pose_columns(animals));
    rows
}

pub(crate) fn pose_columns(animals: &[Animal]) -> Rows<'static> {
    vec![
        ("bank", single(animals, |animal| animal.bank)),
        ("beat", single(animals, |animal| animal.beat)),
        ("effort", single(animals, |animal| animal.effort)),
        ("neighbors", whole(animals, |animal| animal.neighbors)),
    ]
}

pub(crate) fn fear_column(animals: &[Animal]) -> (&'static str, Cells) {
    ("fear", single(animals, |animal| animal.fear))
}

fn tracks(
    scene: &Scene,
    origin: Origin,
    moment: Moment,
    role: &str,
    names: &[Arc<str>],
    animals: &[Animal],
) -> Rows<'static> {
    let mut rows = vec![
        ("step", whole(animals, |_| moment.step)),
        ("time", Cells::Double(vec![moment.time; animals.len()])),
        ("role", Cells::Text(vec![role.into(); animals.len()])),
        ("id", whole(animals, |animal| animal.id)),
        ("species", Cells::Text(animals.iter().map(|animal| Arc::clone(&names[animal.species as usize])).collect())),
    ];
    rows.extend(state_columns(origin, animals));
    rows.extend(rule_columns(scene, animals));
    rows.extend(moment.is_filmed.then(|| ("frame", whole(animals, |_| moment.frame))));
    rows
}

/// The columns of a table of tracks, with no rows.
pub(crate) fn no_tracks(scene: &Scene, origin: Origin, is_filmed: bool) -> Rows<'static> {
    tracks(scene, origin, Moment { is_filmed, ..Moment::default() }, "", &[], &[])
}

pub(crate) fn links(step: u32, links: &[Link]) -> Rows<'static> {
    vec![
        ("step", whole(links, |_| step)),
        ("id", whole(links, |link| link.id)),
        ("neighbor", whole(links, |link| link.neighbor)),
        ("distance", single(links, |link| link.distance)),
    ]
}

/// One row of measures.
#[derive(Clone, Copy)]
pub(crate) struct Measured {
    pub step: i64,
    pub time: Option<f64>,
    pub measures: Measures,
}

impl Measured {
    pub fn at(schedule: &Schedule, step: u32, measures: Measures) -> Self {
        Self { step: step.into(), time: Some(schedule.time_of(step)), measures }
    }
}

/// Which optional columns a table of measures has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tallies {
    is_mortal: bool,
    evolves: bool,
}

impl Tallies {
    /// Adds the columns that a scene needs.
    pub fn with(self, scene: &Scene) -> Self {
        let scene = &scene.with_keyed_features();
        Self { is_mortal: self.is_mortal || scene.has_deaths(), evolves: self.evolves || scene.evolution.enabled }
    }
}

pub(crate) fn measures(tallies: Tallies, measured: &[Measured]) -> Rows<'static> {
    let all: Vec<Measures> = measured.iter().map(|row| row.measures).collect();
    let mut rows = vec![
        ("step", Cells::Whole(measured.iter().map(|row| row.step).collect())),
        ("time", Cells::Double(measured.iter().map(|row| row.time.unwrap_or(f64::NAN)).collect())),
        ("count", whole(&all, |row| row.count)),
        ("order", single(&all, |row| row.order)),
        ("milling", single(&all, |row| row.milling)),
        ("speed", single(&all, |row| row.speed)),
        ("neighbors", single(&all, |row| row.neighbors)),
        ("nearest_distance", single(&all, |row| row.nearest_distance)),
        ("groups", whole(&all, |row| row.groups)),
        ("largest_group", single(&all, |row| row.largest_group)),
    ];
    rows.extend(tallies.is_mortal.then(|| ("eaten", whole(&all, |row| row.eaten))));
    if tallies.evolves {
        rows.extend([("starved", whole(&all, |row| row.starved)), ("born", whole(&all, |row| row.born))]);
        rows.extend([0, 1, 2, 3].map(|index| (WEIGHTS[index], single(&all, |row| row.weights[index]))));
    }
    rows
}

/// The tracks of one moment, in parts.
pub(crate) fn tracks_in_parts<'a>(
    scene: &'a Scene,
    origin: Origin,
    moment: Moment,
    animals: &'a Animals,
) -> impl Iterator<Item = Rows<'static>> + 'a {
    let species: Vec<Arc<str>> = scene.species.iter().map(|species| species.name.as_str().into()).collect();
    let bodies: Vec<Arc<str>> = scene.predators.iter().map(|predator| predator.name().into()).collect();
    let roles = [("boid", species, &animals.boids), ("predator", bodies, &animals.predators)];
    roles.into_iter().flat_map(move |(role, names, animals)| {
        animals.chunks(BATCH_ROWS).map(move |some| tracks(scene, origin, moment, role, &names, some))
    })
}

impl Table {
    pub fn write_tracks(&mut self, scene: &Scene, origin: Origin, moment: Moment, animals: &Animals) -> Result<()> {
        tracks_in_parts(scene, origin, moment, animals).try_for_each(|rows| self.write(rows))
    }

    pub fn write_links(&mut self, step: u32, all: &[Link]) -> Result<()> {
        all.chunks(BATCH_ROWS).try_for_each(|some| self.write(links(step, some)))
    }
}
