//! Where the boids of a run begin.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};

use super::sources::waiting_at_start;
use crate::error::{Error, Result};
use crate::flock::{Animal, MAX_COORDINATE, MAX_VELOCITY, Origin, Solids};
use crate::mesh::Terrain;
use crate::scene::{Moves, Scene, Species, Start, World};
use crate::shaders::flock::params::Legs;

/// The starting flock's half-axes, relative to each other.
const FLOCK_SHAPE: Vec3 = Vec3::new(1.25, 0.36, 0.8);
const MILL_SHAPE: Vec3 = Vec3::new(1.0, 0.75, 1.0);
/// How far each starting heading strays from the flock's, in radians along each axis.
const HEADING_SPREAD: f32 = 0.15;
/// A boid that is placed inside an obstacle is placed again, up to this many times. If it is still inside, its first
/// step moves it out.
const PLACES_TRIED: u32 = 64;

/// How many boids of each species to make, and where.
pub(super) struct Births {
    pub counts: Vec<u32>,
    pub first_id: u32,
    /// The middle and the velocity of a flock to join, in place of each species' own start.
    pub flock: Option<(Vec3, Vec3)>,
}

pub(super) fn random_boids<'a>(
    scene: &'a Scene,
    origin: Origin,
    solids: &Solids,
) -> impl Iterator<Item = Animal> + use<'a> {
    let counts = scene.counts().into_iter().zip(waiting_at_start(scene)).map(|(count, waiting)| count - waiting);
    born(scene, origin, solids, Births { counts: counts.collect(), first_id: 0, flock: None })
}

/// New boids at random, with local positions.
pub(super) fn born<'a>(
    scene: &'a Scene,
    origin: Origin,
    solids: &Solids,
    births: Births,
) -> impl Iterator<Item = Animal> + use<'a> {
    let (is_blocked, terrain) = (solids.blocking(scene, origin), solids.terrain.clone());
    let Births { counts, first_id, flock } = births;
    let mut random = Rng::with_seed(scene.run.seed as u64 ^ u64::from(first_id) << 32);
    let kinds = scene.species.iter().zip(counts).zip(0..).flat_map(move |((species, count), index)| {
        let center = origin.start_at(scene, scene.world.project(species.start_center).as_dvec3());
        let half_axes = half_axes(&scene.world, species);
        (0..count).map(move |number| (species, index, center, half_axes, number))
    });
    kinds.zip(first_id..=u32::MAX).map(move |((species, index, center, half_axes, number), id)| {
        let world = &scene.world;
        let (center, onward) = flock.unwrap_or((center, Vec3::X));
        let mut draw = || match species.start {
            Start::Grid if flock.is_none() => {
                (center + node_of_grid(world, species, number), random_velocity(world, species, &mut random))
            }
            Start::Flock | Start::Mill | Start::Source | Start::Grid => {
                let offset = half_axes * in_ball(world, &mut random);
                let round = offset.cross(if world.is_flat() { Vec3::Z } else { Vec3::Y });
                let course = if species.start == Start::Mill { round } else { onward }.normalize_or(Vec3::X);
                let direction = world.project(course + HEADING_SPREAD * in_cube(&mut random));
                (world.project(center + offset), at_cruise(species, direction))
            }
            Start::Scattered => {
                let position = world.project(0.5 * world.extent() * in_cube(&mut random));
                (position, random_velocity(world, species, &mut random))
            }
        };
        let footing =
            terrain.as_ref().filter(|_| species.moves == Moves::Ground).map(|terrain| (terrain, legs(species)));
        let mut draw = || {
            let (position, velocity) = draw();
            footing.map_or((position, velocity), |(terrain, legs)| on_ground(terrain, legs, position, velocity))
        };
        let is_on_cliff = |position: Vec3| {
            footing.is_some_and(|(terrain, legs)| terrain.slope_at(position.xz(), legs.length).length() > legs.steepest)
        };
        let mut places = (0..PLACES_TRIED).map(|_| draw());
        let free = places.find(|(position, _)| !is_blocked(*position) && !is_on_cliff(*position));
        let (position, velocity) = free.unwrap_or_else(draw);
        Animal { species: index, beat: random.f32(), effort: 0.5, ..Animal::new(id, position.into(), velocity.into()) }
    })
}

fn legs(species: &Species) -> Legs {
    Legs::new(species.moves, species.length, species.max_slope)
}

/// A walker's position and velocity, moved onto the ground and turned along it.
fn on_ground(terrain: &Terrain, legs: Legs, position: Vec3, velocity: Vec3) -> (Vec3, Vec3) {
    let rise = terrain.slope_at(position.xz(), legs.length).dot(velocity.xz());
    let position = position.with_y(terrain.height_at(position.xz()) + legs.lift);
    (position, velocity.with_y(rise).normalize_or(Vec3::X) * velocity.length())
}

/// Puts a boid that walks on the ground, and tells whether it was more than a tenth of its length from there.
pub(super) fn setting_down(scene: &Scene, solids: &Solids) -> impl Fn(&mut Animal) -> bool + use<> {
    let (terrain, all_legs) = (solids.terrain.clone(), scene.species.iter().map(legs).collect::<Vec<_>>());
    move |boid| {
        let legs = all_legs[boid.species as usize];
        let Some(terrain) = terrain.as_ref().filter(|_| legs.length > 0.0) else { return false };
        let given = Vec3::from(boid.position);
        let (position, _) = on_ground(terrain, legs, given, boid.velocity.into());
        boid.position = position.into();
        position.distance(given) > 0.1 * legs.length
    }
}

fn half_axes(world: &World, species: &Species) -> Vec3 {
    let volume = species.count as f32 / species.start_density;
    let shape = if species.start == Start::Mill { MILL_SHAPE } else { FLOCK_SHAPE };
    let from_above = shape * (volume / (PI * shape.x * shape.z)).sqrt();
    match species.moves {
        _ if world.is_flat() => from_above.xzy(),
        Moves::Ground => from_above,
        Moves::Free => shape * (volume / (4.0 / 3.0 * PI * shape.element_product())).cbrt(),
    }
}

/// From the middle of a square or a cubic grid that has a node for each of a species.
fn node_of_grid(world: &World, species: &Species, number: u32) -> Vec3 {
    let axes: &[Vec3] = match species.moves {
        _ if world.is_flat() => &[Vec3::X, Vec3::Y],
        Moves::Ground => &[Vec3::X, Vec3::Z],
        Moves::Free => &Vec3::AXES,
    };
    let power = 1.0 / axes.len() as f64;
    // A root that is whole must not be rounded up by its own error.
    let side = (f64::from(species.count).powf(power) - 1e-9).ceil().max(1.0) as u32;
    let along =
        |(axis, index): (&Vec3, u32)| *axis * ((number / side.pow(index) % side) as f32 - 0.5 * (side - 1) as f32);
    axes.iter().zip(0..).map(along).sum::<Vec3>() / species.start_density.powf(power as f32)
}

/// Any heading, at cruise speed.
pub(crate) fn random_velocity(world: &World, species: &Species, random: &mut Rng) -> Vec3 {
    at_cruise(species, in_ball(world, random))
}

fn at_cruise(species: &Species, direction: Vec3) -> Vec3 {
    direction.normalize_or(Vec3::X) * species.cruising_speed()
}

fn in_cube(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

fn in_ball(world: &World, random: &mut Rng) -> Vec3 {
    loop {
        let point = world.project(in_cube(random));
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}

/// Checks boids that a caller supplies, puts them in order of id, and gives the scene their counts.
pub(super) fn adopt(scene: &mut Scene, boids: &mut [Animal]) -> Result<()> {
    boids.sort_by_key(|boid| boid.id);
    if let Some(pair) = boids.windows(2).find(|pair| pair[0].id == pair[1].id) {
        return Err(Error::boids(format!("two boids have the id {}; give each its own", pair[0].id)));
    }
    for species in &mut scene.species {
        species.count = 0;
    }
    for boid in boids {
        boid.neighbors = 0;
        let refuse = |why: String| Error::boids(format!("boid {}: {why}", boid.id));
        check_position(&scene.world, boid.position).map_err(refuse)?;
        check_velocity(&scene.world, boid.velocity).map_err(refuse)?;
        check_velocity(&scene.world, boid.flow).map_err(refuse)?;
        check_memory(boid.memory).map_err(refuse)?;
        if !are_within(&[boid.bank], 180.0) || !are_within(&[boid.beat - 0.5, boid.effort - 0.5], 0.5) {
            return Err(refuse("its bank must be from -180 to 180, and its beat and effort from 0 to 1".into()));
        }
        let missing = || refuse(format!("the scene has no species at position {}", boid.species));
        scene.species.get_mut(boid.species as usize).ok_or_else(missing)?.count += 1;
    }
    Ok(())
}

/// False if any is NaN.
fn are_within(numbers: &[f32], most: f32) -> bool {
    numbers.iter().all(|number| number.abs() <= most)
}

pub(super) fn check_position(world: &World, position: [f32; 3]) -> std::result::Result<(), String> {
    if !are_within(&position, MAX_COORDINATE) {
        return Err(format!("its position must be numbers within {MAX_COORDINATE:e} m of zero, not {position:?}"));
    }
    check_depth(world, position)
}

pub(super) fn check_velocity(world: &World, velocity: [f32; 3]) -> std::result::Result<(), String> {
    if !are_within(&velocity, MAX_VELOCITY) {
        return Err(format!("its velocity must be numbers within {MAX_VELOCITY:e} m/s of zero, not {velocity:?}"));
    }
    check_depth(world, velocity)
}

fn check_depth(world: &World, [_, _, z]: [f32; 3]) -> std::result::Result<(), String> {
    if world.is_flat() && z != 0.0 {
        return Err("a 2D world needs its z and vz to be 0; leave them out, or set world.dimensions=3".into());
    }
    Ok(())
}

pub(super) fn check_memory(memory: [f32; 4]) -> std::result::Result<(), String> {
    if are_within(&memory, f32::MAX) { Ok(()) } else { Err("its memory must be finite numbers".into()) }
}
