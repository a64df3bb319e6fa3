//! Stormo's whole step beside the same neighbor search on the CPU, with kiddo and rayon, on the same points.
//!
//! `cargo bench --bench search [-- COUNT]`. Under `cargo test` it runs once, small, and checks that the two agree.

use std::num::NonZero;
use std::time::Instant;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;
use stormo::{Error, Gpu, Scene, Simulation};

const RADIUS: f32 = 0.55;
const IN_RADIUS: f32 = 32.0;
const NEAREST: usize = 7;

type Tree = ImmutableKdTree<f32, 3>;

/// Gives the sum of the distances from a point to its neighbors.
type Search = fn(&Tree, &[f32; 3]) -> f32;

fn within_radius(tree: &Tree, point: &[f32; 3]) -> f32 {
    let mut sum = 0.0;
    let query = tree.query(point).within::<SquaredEuclidean<f32>>(RADIUS * RADIUS).unsorted();
    query.visit(|found| sum += found.distance.sqrt());
    sum
}

fn nearest(tree: &Tree, point: &[f32; 3]) -> f32 {
    // One more, since the point finds itself.
    let count = NonZero::<usize>::MIN.saturating_add(NEAREST);
    let found = tree.query(point).nearest_n::<SquaredEuclidean<f32>>(count).execute();
    found.iter().map(|found| found.distance.sqrt()).sum()
}

/// Boids spread evenly through a cube. They see all round, since a k-d tree knows no field of view.
fn even_scene(count: u32, neighbors: &str) -> Result<Scene, Error> {
    let side = RADIUS * (count as f32 * 4.0 / 3.0 * std::f32::consts::PI / IN_RADIUS).cbrt();
    Scene::from_toml(&format!(
        "world = {{ size = [{side}, {side}, {side}], edges = 'open' }}
         [[species]]
         count = {count}
         start = 'scattered'
         fov = 360
         neighbors = '{neighbors}'
         radius = {RADIUS}
         nearest = {NEAREST}"
    ))
}

/// The median time in milliseconds.
fn time(repeats: usize, mut work: impl FnMut() -> Result<(), Error>) -> Result<f64, Error> {
    let mut times = Vec::new();
    for _ in 0..repeats {
        let began = Instant::now();
        work()?;
        times.push(began.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(*times.select_nth_unstable_by(repeats / 2, f64::total_cmp).1)
}

fn main() -> Result<(), Error> {
    let (usual_count, repeats) =
        if std::env::args().any(|word| word == "--bench") { (1_000_000, 9) } else { (2000, 1) };
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(usual_count);
    let gpu = pollster::block_on(Gpu::new(None))?;
    println!("{count} even boids; Stormo on {}; kiddo on {} threads", gpu.name(), rayon::current_num_threads());

    for (mode, search) in [("radius", within_radius as Search), ("nearest", nearest)] {
        let mut simulation = Simulation::new(&gpu, &even_scene(count, mode)?)?;
        simulation.step(2)?;
        let mut points: Vec<[f32; 3]> = simulation.boids()?.iter().map(|boid| boid.position).collect();
        // Stormo gains from the order that its last step left, so kiddo is given points that are in order too.
        points.sort_by_key(|point| point.map(|coordinate| (coordinate / RADIUS).floor() as i32));
        let links = simulation.links()?;
        let stormo_sum: f64 = links.iter().map(|link| f64::from(link.distance)).sum();

        let mut kiddo_sum = 0.0;
        let kiddo_time = time(repeats, || {
            let tree = Tree::new_from_slice_parallel(&points).expect("the points are finite");
            kiddo_sum = points.par_iter().map(|point| f64::from(search(&tree, point))).sum();
            Ok(())
        })?;
        assert!((kiddo_sum / stormo_sum - 1.0).abs() < 1e-5, "{mode}: distances sum to {stormo_sum} and {kiddo_sum}");

        // Listing the links has done the next step's sort already, so that step is not timed.
        simulation.step(1).and_then(|()| simulation.wait())?;
        let stormo_time = time(repeats, || simulation.step(1).and_then(|()| simulation.wait()))?;
        println!(
            "{mode:8} {:4.1} neighbors each: Stormo's step {stormo_time:.1} ms, kiddo's build and query {kiddo_time:.1} ms, \
             ratio {:.2}",
            links.len() as f64 / f64::from(count),
            stormo_time / kiddo_time,
        );
    }
    Ok(())
}
