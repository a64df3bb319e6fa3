//! Compares the neighbor search with brute force. The boids are on a lattice, so the right answer comes from whole
//! numbers and needs no allowance for rounding.

use fastrand::Rng;
use glam::IVec3;

use super::stepping::boids;
use super::{require, scene};
use crate::error::Result;
use crate::flock::Animal;
use crate::gpu::Gpu;
use crate::scene::Neighbors;
use crate::sim::Simulation;

const BOIDS: u32 = 1200;
/// In steps of the lattice. Its square is no whole number, so no boid is at just that distance.
const RADIUS: f32 = 2.5;
/// Past eight, the nearest are found in batches.
const COUNTS_OF_NEAREST: [usize; 2] = [7, 20];

struct Layout {
    name: &'static str,
    /// Within 500 of the origin, where 32 bits hold every product that the search needs.
    place: fn(&mut Rng) -> IVec3,
    /// The side of a wrapped world. It is odd, so that there is one short way between any two boids.
    wrap: Option<i32>,
    /// Meters to a step of the lattice. At 1 nothing is rounded. At any other, every tie is left to rounding.
    scale: f32,
}

fn in_cube(random: &mut Rng, half: i32) -> IVec3 {
    IVec3::from_array([(); 3].map(|()| random.i32(-half..=half)))
}

fn clumps_and_strays(random: &mut Rng) -> IVec3 {
    let (center, half) = [(0, 0), (0, 2), (9, 5), (9, 5), (-60, 20), (-60, 20), (0, 500)][random.usize(..7)];
    center + in_cube(random, half)
}

const LAYOUTS: [Layout; 5] = [
    Layout { name: "full of ties", place: |random| in_cube(random, 5), wrap: None, scale: 1.0 },
    Layout { name: "full of near ties", place: |random| in_cube(random, 5), wrap: None, scale: 0.37 },
    Layout { name: "in clumps, with strays", place: clumps_and_strays, wrap: None, scale: 1.0 },
    Layout { name: "in a sheet", place: |random| in_cube(random, 20).with_y(0), wrap: None, scale: 1.0 },
    Layout { name: "in a wrapped world", place: |random| in_cube(random, 6), wrap: Some(13), scale: 1.0 },
];

/// Boids on a layout, each with its index as its id.
struct Lattice<'a> {
    layout: &'a Layout,
    places: Vec<IVec3>,
    velocities: Vec<IVec3>,
}

impl<'a> Lattice<'a> {
    fn new(layout: &'a Layout) -> Self {
        let mut random = Rng::with_seed(1);
        let (places, velocities) = (0..BOIDS).map(|_| ((layout.place)(&mut random), in_cube(&mut random, 1))).unzip();
        Self { layout, places, velocities }
    }

    fn is_exact(&self) -> bool {
        self.layout.scale == 1.0
    }

    fn start(&self, gpu: &Gpu, nearest: Option<usize>) -> Result<Simulation> {
        let Layout { wrap, scale, .. } = *self.layout;
        let world = match wrap {
            Some(side) => format!("world.edges=wrap world.size=[{side},{side},{side}]"),
            None => "world.edges=open".into(),
        };
        let rule = match nearest {
            Some(count) => format!("species.neighbors=nearest species.nearest={count}"),
            None => format!("species.radius={}", RADIUS * scale),
        };
        // Boids lie just on the edge of a view of 270 degrees, which only exact numbers can tell.
        let fov = if self.is_exact() { 270 } else { 360 };
        let boid = |((place, velocity), id): ((&IVec3, &IVec3), u32)| {
            Animal::new(id, (place.as_vec3() * scale).into(), velocity.as_vec3().into())
        };
        let boids: Vec<Animal> = self.places.iter().zip(&self.velocities).zip(0..).map(boid).collect();
        Simulation::with_boids(gpu, &scene("fish", BOIDS, &format!("{world} {rule} species.fov={fov}"))?, &boids)
    }

    fn offset(&self, from: u32, to: u32) -> IVec3 {
        let offset = self.places[to as usize] - self.places[from as usize];
        self.layout.wrap.map_or(offset, |side| (offset + side / 2).rem_euclid(IVec3::splat(side)) - side / 2)
    }

    /// As the square of the distance and the id, in order.
    fn neighbors(&self, id: u32, nearest: Option<usize>) -> Vec<(i32, u32)> {
        let velocity = self.velocities[id as usize];
        let mut found = Vec::new();
        for other in (0..BOIDS).filter(|other| *other != id) {
            let offset = self.offset(id, other);
            let (ahead, square) = (offset.dot(velocity), offset.length_squared());
            // The cosine of 135 degrees has a square of one half.
            let is_in_view = !self.is_exact() || ahead >= 0 || 2 * ahead * ahead <= velocity.length_squared() * square;
            if is_in_view && (nearest.is_some() || (square as f32) < RADIUS * RADIUS) {
                found.push((square, other));
            }
        }
        if let Some(count) = nearest.filter(|count| *count < found.len()) {
            found.select_nth_unstable(count);
            found.truncate(count);
        }
        found.sort_unstable();
        found
    }

    /// Returns the number of neighbors.
    async fn compare(&self, gpu: &Gpu, nearest: Option<usize>) -> Result<usize> {
        let mut simulation = self.start(gpu, nearest)?;
        let links = simulation.indexed.search_newest()?.links().await?;
        let mut listed = vec![Vec::new(); BOIDS as usize];
        for link in &links {
            require(link.id.max(link.neighbor) < BOIDS, || format!("{link:?} names a boid that is not there"))?;
            listed[link.id as usize].push((self.offset(link.id, link.neighbor).length_squared(), link.neighbor));
        }
        simulation.step_async(1).await?;
        for ((mut found, boid), id) in listed.into_iter().zip(boids(gpu, &simulation).await?).zip(0..) {
            let (right, name) = (self.neighbors(id, nearest), self.layout.name);
            found.sort_unstable();
            let has_no_repeat = found.is_sorted_by(|one, next| one < next);
            let is_as_near = found.iter().map(|each| each.0).eq(right.iter().map(|each| each.0));
            require(if self.is_exact() { found == right } else { is_as_near && has_no_repeat }, || {
                let [found, right] = [&found, &right].map(|list| list.iter().map(|each| each.1).collect::<Vec<u32>>());
                format!("{name}, boid {id} has the neighbors {found:?}, and not {right:?}")
            })?;
            require(boid.neighbors as usize == right.len(), || {
                format!("{name}, boid {id} steers by {} neighbors, and not {}", boid.neighbors, right.len())
            })?;
        }
        Ok(links.len())
    }
}

pub(super) async fn compare_with_brute_force(gpu: &Gpu, rule: Neighbors) -> Result<String> {
    let counts = if rule == Neighbors::Nearest { &COUNTS_OF_NEAREST.map(Some)[..] } else { &[None] };
    let mut neighbors = 0;
    for layout in &LAYOUTS {
        for &nearest in counts {
            neighbors += Lattice::new(layout).compare(gpu, nearest).await?;
        }
    }
    Ok(format!("all {neighbors} neighbors in {} hard layouts are those that brute force finds", LAYOUTS.len()))
}
