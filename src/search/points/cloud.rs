//! Points of 64 bits, and their copy of 32 bits on the GPU.

use glam::DVec3;

use crate::error::{Error, Result};
use crate::flock::{Animal, Flock, Origin};
use crate::gpu::Gpu;
use crate::scene::{Edges, MAX_COUNT, Scene, Species, World};
use crate::search::IndexedFlock;

/// Past this, a squared distance would overflow.
const MAX_COORDINATE: f64 = 1e150;
/// On the GPU, the points are scaled to lie within 2 to this power of zero.
pub(super) const REACH_EXPONENT: i32 = 20;
/// On the GPU, the square of a shorter distance may be rounded to zero.
const SHORTEST_DISTANCE: f64 = 1e-18;
const SAMPLES_FOR_CENTER: usize = 1024;

pub(super) struct Cloud<'a> {
    pub points: &'a [[f64; 3]],
    center: DVec3,
    /// A power of two, so that scaling rounds nothing.
    pub scale: f64,
}

impl<'a> Cloud<'a> {
    pub fn new(points: &'a [[f64; 3]]) -> Result<Self> {
        if points.len() > MAX_COUNT as usize {
            return Err(Error::limit(format!("a search may have {MAX_COUNT} points; divide them into regions")));
        }
        if let Some(index) = points.iter().position(|point| !point.iter().all(|x| x.abs() <= MAX_COORDINATE)) {
            return Err(Error::boids(format!(
                "point {index} is {:?}, but coordinates must be numbers within {MAX_COORDINATE:e} of zero; leave it out",
                points[index]
            )));
        }
        let center = DVec3::from([0, 1, 2].map(|axis| rough_median(points, axis)));
        let reach = points.iter().map(|point| (DVec3::from(*point) - center).abs().max_element()).fold(0.0, f64::max);
        let exponent = reach.max(1.0 / MAX_COORDINATE).log2().ceil() as i32;
        Ok(Self { points, center, scale: 2_f64.powi(REACH_EXPONENT - exponent) })
    }

    pub fn point(&self, index: u32) -> DVec3 {
        self.points[index as usize].into()
    }

    pub fn distance(&self, one: u32, other: u32) -> f64 {
        self.point(one).distance(self.point(other))
    }

    /// Twice the most by which the GPU can misjudge a distance from a point. Rounding moves each end by 2^-24 of its
    /// distance from the center, and the arithmetic adds under three times that share of the distance itself.
    pub fn uncertainty(&self, index: u32, distance: f64) -> f64 {
        2_f64.powi(-21) * (self.point(index).distance(self.center) + distance) + SHORTEST_DISTANCE / self.scale
    }

    /// A flock with a boid at rest at each point, whose id is the point's index. `species` says how they search.
    pub fn on_gpu(&self, gpu: &Gpu, species: Species) -> Result<IndexedFlock> {
        let is_flat = self.points.iter().all(|point| point[2] == self.center.z);
        let world = World { edges: Edges::Open, dimensions: if is_flat { 2 } else { 3 }, ..World::default() };
        let species = Species { count: self.points.len() as u32, fov: 360.0, personal_space: 0.0, ..species };
        let scene = Scene { world, species: vec![species], ..Scene::default() };
        // Its warnings would speak of steps and of a scene's keys.
        let mut indexed = IndexedFlock::new(Flock::new(&gpu.clone().warn_by(|_| {}), scene, Origin::default())?);
        let local = |index: u32| ((self.point(index) - self.center) * self.scale).as_vec3();
        let boids = (0..self.points.len() as u32).map(|index| Animal::new(index, local(index).into(), [0.0; 3]));
        indexed.fill(0, boids).map(|()| indexed)
    }
}

/// Unlike the mean, it stays among the points when a few are far away.
fn rough_median(points: &[[f64; 3]], axis: usize) -> f64 {
    let stride = points.len().div_ceil(SAMPLES_FOR_CENTER).max(1);
    let mut sample: Vec<f64> = points.iter().step_by(stride).map(|point| point[axis]).collect();
    sample.sort_by(f64::total_cmp);
    sample.get(sample.len() / 2).copied().unwrap_or(0.0)
}
