//! The neighbor search on the CPU, with kiddo and rayon.

use std::hint::black_box;
use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;
use stormo::{Animal, Error, Gpu, Scene, Simulation};

pub type Tree = ImmutableKdTree<f32, 3>;

#[derive(Clone, Copy)]
pub enum Rule {
    Radius(f32),
    Nearest(usize),
}

impl Rule {
    /// Of the first species. A workload's others have the same.
    pub fn of(scene: &Scene) -> Self {
        let table: toml::Table = scene.to_toml().parse().expect("a scene prints as TOML");
        let species = &table["species"][0];
        match species["neighbors"].as_str() {
            Some("nearest") => Self::Nearest(species["nearest"].as_integer().expect("it is whole") as usize),
            _ => Self::Radius(species["radius"].as_float().expect("it is a number") as f32),
        }
    }

    /// The sum of the distances from a point to its neighbors.
    fn search(self, tree: &Tree, point: &[f32; 3]) -> f32 {
        match self {
            Self::Radius(radius) => {
                let mut sum = 0.0;
                let query = tree.query(point).within::<SquaredEuclidean<f32>>(radius * radius).unsorted();
                query.visit(|found| sum += found.distance.sqrt());
                sum
            }
            Self::Nearest(count) => {
                // One more, since the point finds itself.
                let count = NonZero::<usize>::MIN.saturating_add(count);
                let found = tree.query(point).nearest_n::<SquaredEuclidean<f32>>(count).execute();
                found.iter().map(|found| found.distance.sqrt()).sum()
            }
        }
    }

    /// The same work as one of kiddo's batches.
    pub fn build_and_query_batch(self, points: &[[f32; 3]]) -> Tree {
        let tree = Tree::new_from_slice_parallel(points).expect("the points are finite");
        let batch = tree.query_batch(points);
        match self {
            Self::Radius(radius) => {
                let query = batch.within::<SquaredEuclidean<f32>>(radius * radius).unsorted();
                query.for_each(|_, found| _ = black_box(found.iter().map(|found| found.distance.sqrt()).sum::<f32>()));
            }
            Self::Nearest(count) => {
                let query = batch.nearest_n::<SquaredEuclidean<f32>>(NonZero::<usize>::MIN.saturating_add(count));
                query.for_each(|_, found| _ = black_box(found.iter().map(|found| found.distance.sqrt()).sum::<f32>()));
            }
        }
        tree
    }

    pub fn build_and_query(self, points: &[[f32; 3]]) -> f64 {
        let tree = Tree::new_from_slice_parallel(points).expect("the points are finite");
        points.par_iter().map(|point| f64::from(self.search(&tree, point))).sum()
    }
}

/// Stormo gains from the order that its last step left, so kiddo is given points that are in order too: Morton's.
pub fn points_in_order(boids: &[Animal]) -> Vec<[f32; 3]> {
    let mut points: Vec<[f32; 3]> = boids.iter().map(|boid| boid.position).collect();
    let spread = |cell: u64| (0..21).fold(0, |bits, bit| bits | (cell >> bit & 1) << (3 * bit));
    points.sort_by_cached_key(|point| {
        let [x, y, z] = point.map(|coordinate| spread((100.0 * coordinate + 1e6) as u64));
        x | y << 1 | z << 2
    });
    points
}

/// With all-round sight, since a k-d tree knows no field of view.
pub fn check_agreement(gpu: &Gpu, scene: &Scene, boids: &[Animal]) -> Result<(), Error> {
    let mut scene = scene.clone();
    scene.set("species.fov", "360")?;
    let ours: f64 = Simulation::with_boids(gpu, &scene, boids)?.links()?.iter().map(|link| link.distance as f64).sum();
    let kiddos = Rule::of(&scene).build_and_query(&points_in_order(boids));
    assert!((kiddos / ours - 1.0).abs() < 1e-5, "distances sum to {ours} by Stormo and {kiddos} by kiddo");
    Ok(())
}
