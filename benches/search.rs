//! Stormo's whole step beside the same neighbor search on the CPU, with kiddo and rayon, on the same points.
//!
//! `cargo bench --bench search [-- COUNT... NAME...]` runs the workloads of `stormo bench` whose names contain a NAME.
//! Under `cargo test` it runs once, small, and checks that the two agree.

use std::hint::black_box;
use std::num::NonZero;
use std::time::Instant;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;
use stormo::cli::workloads::{APPROACH_SECONDS, SETTLING_SECONDS, Workload};
use stormo::{Animal, Error, Gpu, Scene, Simulation};

/// Agreement is checked on no more than this many, since every link is read back.
const MOST_CHECKED: u32 = 250_000;

type Tree = ImmutableKdTree<f32, 3>;

#[derive(Clone, Copy)]
enum Rule {
    Radius(f32),
    Nearest(usize),
}

impl Rule {
    /// Of the first species. A workload's others have the same.
    fn of(scene: &Scene) -> Self {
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
    fn build_and_query_batch(self, points: &[[f32; 3]]) -> Tree {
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

    fn build_and_query(self, points: &[[f32; 3]]) -> f64 {
        let tree = Tree::new_from_slice_parallel(points).expect("the points are finite");
        points.par_iter().map(|point| f64::from(self.search(&tree, point))).sum()
    }
}

/// Stormo gains from the order that its last step left, so kiddo is given points that are in order too: Morton's.
fn points_in_order(boids: &[Animal]) -> Vec<[f32; 3]> {
    let mut points: Vec<[f32; 3]> = boids.iter().map(|boid| boid.position).collect();
    let spread = |cell: u64| (0..21).fold(0, |bits, bit| bits | (cell >> bit & 1) << (3 * bit));
    points.sort_by_cached_key(|point| {
        let [x, y, z] = point.map(|coordinate| spread((100.0 * coordinate + 1e6) as u64));
        x | y << 1 | z << 2
    });
    points
}

/// With all-round sight, since a k-d tree knows no field of view.
fn check_agreement(gpu: &Gpu, scene: &Scene, boids: &[Animal]) -> Result<(), Error> {
    let mut scene = scene.clone();
    scene.set("species.fov", "360")?;
    let ours: f64 = Simulation::with_boids(gpu, &scene, boids)?.links()?.iter().map(|link| link.distance as f64).sum();
    let kiddos = Rule::of(&scene).build_and_query(&points_in_order(boids));
    assert!((kiddos / ours - 1.0).abs() < 1e-5, "distances sum to {ours} by Stormo and {kiddos} by kiddo");
    Ok(())
}

fn milliseconds<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<f64, Error> {
    let began = Instant::now();
    black_box(work()?);
    Ok(began.elapsed().as_secs_f64() * 1000.0)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Stormo's median milliseconds, and kiddo's in the faster of its two forms. They take turns, so that a busy machine slows both.
fn race(gpu: &Gpu, workload: Workload, count: u32, is_quick: bool) -> Result<[f64; 2], Error> {
    let mut scene = workload.scene()?;
    scene.set_count(count)?;
    let mut simulation = Simulation::new(gpu, &scene)?;
    if workload.is_real() && !is_quick {
        simulation.warm_up(scene.steps_in(SETTLING_SECONDS))?;
        simulation.step(scene.steps_in(APPROACH_SECONDS))?;
    }
    simulation.step(3)?;
    if count <= MOST_CHECKED {
        check_agreement(gpu, &scene, &simulation.boids()?)?;
    }
    let rule = Rule::of(&scene);
    let (mut ours, mut singly, mut batched) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..if is_quick { 1 } else { 15 } {
        let points = points_in_order(&simulation.boids()?);
        singly.push(milliseconds(|| Ok(rule.build_and_query(&points)))?);
        batched.push(milliseconds(|| Ok(rule.build_and_query_batch(&points)))?);
        ours.push(milliseconds(|| simulation.step(1).and_then(|()| simulation.wait()))?);
    }
    Ok([median(ours), median(singly).min(median(batched))])
}

fn main() -> Result<(), Error> {
    let is_quick = !std::env::args().any(|word| word == "--bench");
    let words = std::env::args().skip(1).filter(|word| !word.starts_with('-') && !is_quick);
    let (counts, names): (Vec<String>, Vec<String>) = words.partition(|word| word.parse::<u32>().is_ok());
    let mut counts: Vec<u32> = counts.iter().flat_map(|word| word.parse()).collect();
    if counts.is_empty() {
        counts.push(if is_quick { 2000 } else { 200_000 });
    }
    let gpu = pollster::block_on(Gpu::new(None))?;
    println!("Stormo on {}; kiddo on {} threads", gpu.name(), rayon::current_num_threads());
    println!("{:18}{:>10}{:>12}{:>12}{:>8}{:>12}", "workload", "boids", "Stormo ms", "kiddo ms", "ratio", "ns a boid");
    for workload in Workload::ALL {
        if names.is_empty() || names.iter().any(|name| workload.name.contains(name)) {
            for &count in &counts {
                let [ours, kiddos] = race(&gpu, workload, count, is_quick)?;
                let (name, ratio, each) = (workload.name, ours / kiddos, 1e6 * ours / f64::from(count));
                println!("{name:18}{count:10}{ours:12.2}{kiddos:12.2}{ratio:8.2}{each:12.1}");
            }
        }
    }
    Ok(())
}
