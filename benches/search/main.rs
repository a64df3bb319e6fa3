//! Stormo's whole step beside a k-d tree on the CPU, beside the textbook GPU grid, and in tiny clumps.
//!
//! `cargo bench --bench search [-- COUNT... NAME...]` runs the rows whose names contain a NAME. Under `cargo test` it
//! runs once, small, and checks that the searches agree.

mod kd_tree;
mod textbook;

use std::hint::black_box;
use std::time::Instant;

use stormo::cli::workloads::{APPROACH_SECONDS, SETTLING_SECONDS, Workload};
use stormo::{Error, Gpu, Scene, Simulation};

use self::kd_tree::{Rule, check_agreement, points_in_order};
use self::textbook::TextbookFlock;

/// Agreement is checked on no more than this many, since every link is read back.
const MOST_CHECKED: u32 = 250_000;

/// What Stormo's step is timed against.
#[derive(Clone, Copy)]
enum Race {
    KdTree(Workload),
    /// On an even flock with this many neighbors in the radius.
    Textbook(f32),
    /// Against an even flock, when half of the boids are in a cube of this side. They follow their 7 nearest.
    Clump(f32),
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

fn time_step(simulation: &mut Simulation) -> Result<f64, Error> {
    milliseconds(|| simulation.step(1).and_then(|()| simulation.wait()))
}

fn scene_of(workload: &str, count: u32) -> Result<Scene, Error> {
    let mut scene = Workload::ALL.into_iter().find(|each| each.name == workload).expect("it is a workload").scene()?;
    scene.set_count(count).map(|()| scene)
}

/// kiddo's time is in the faster of its two forms.
fn against_kd_tree(gpu: &Gpu, workload: Workload, count: u32, rounds: u32) -> Result<[f64; 2], Error> {
    let scene = scene_of(workload.name, count)?;
    let mut simulation = Simulation::new(gpu, &scene)?;
    if workload.is_real() && rounds > 1 {
        simulation.warm_up(scene.steps_in(SETTLING_SECONDS))?;
        simulation.step(scene.steps_in(APPROACH_SECONDS))?;
    }
    simulation.step(3)?;
    if count <= MOST_CHECKED {
        check_agreement(gpu, &scene, &simulation.boids()?)?;
    }
    let rule = Rule::of(&scene);
    let (mut ours, mut singly, mut batched) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..rounds {
        let points = points_in_order(&simulation.boids()?);
        singly.push(milliseconds(|| Ok(rule.build_and_query(&points)))?);
        batched.push(milliseconds(|| Ok(rule.build_and_query_batch(&points)))?);
        ours.push(time_step(&mut simulation)?);
    }
    Ok([median(ours), median(singly).min(median(batched))])
}

fn against_textbook(gpu: &Gpu, neighbors: f32, count: u32, rounds: u32) -> Result<[f64; 2], Error> {
    let mut scene = scene_of("even-radius", count)?;
    let Rule::Radius(radius_for_32) = Rule::of(&scene) else { unreachable!("its rule is the radius") };
    let radius = radius_for_32 * (neighbors / 32.0).cbrt();
    scene.set("species.radius", &radius.to_string())?;
    let mut simulation = Simulation::new(gpu, &scene)?;
    simulation.step(3)?;
    let textbook = TextbookFlock::new(gpu, &simulation.boids()?, radius);
    textbook.step();
    simulation.step(1)?;
    let found: u64 = simulation.boids()?.iter().map(|boid| u64::from(boid.neighbors)).sum();
    let by_textbook = textbook.neighbors();
    assert!(
        found.abs_diff(by_textbook) <= found / 10_000,
        "{found} neighbors by Stormo, {by_textbook} by the textbook"
    );
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        theirs.push(milliseconds(|| {
            textbook.step();
            Ok(())
        })?);
        ours.push(time_step(&mut simulation)?);
    }
    Ok([median(ours), median(theirs)])
}

/// All are held still, or the clump would burst at the first step. They have no personal space, since that is a search
/// by radius, in which every boid of the clump is a true neighbor of every other.
fn against_even(gpu: &Gpu, side: f32, count: u32, rounds: u32) -> Result<[f64; 2], Error> {
    let mut scene = scene_of("even-nearest", count)?;
    for key in ["species.personal_space", "species.min_speed", "species.max_speed"] {
        scene.set(key, "0")?;
    }
    let mut even = Simulation::new(gpu, &scene)?;
    let (mut boids, mut random) = (even.boids()?, fastrand::Rng::with_seed(1));
    for boid in boids.iter_mut().step_by(2) {
        boid.position = [1.0, 0.5, -1.0].map(|middle| middle + side * (random.f32() - 0.5));
    }
    let mut clumped = Simulation::with_boids(gpu, &scene, &boids)?;
    even.step(3).and_then(|()| clumped.step(3)).and_then(|()| clumped.wait())?;
    let (mut ours, mut evens) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        evens.push(time_step(&mut even)?);
        ours.push(time_step(&mut clumped)?);
    }
    // The grid resolves the clump at some steps and not at others, so a median would flatter.
    Ok([ours, evens].map(|times| times.iter().sum::<f64>() / f64::from(rounds)))
}

impl Race {
    fn all() -> Vec<(&'static str, Self)> {
        let mut all = Vec::from(Workload::ALL.map(|workload| (workload.name, Self::KdTree(workload))));
        all.extend([("textbook-32", Self::Textbook(32.0)), ("textbook-7", Self::Textbook(7.0))]);
        all.extend([("millimeter", Self::Clump(0.001)), ("one-point", Self::Clump(0.0))]);
        all
    }

    /// The rival's name, and the milliseconds of Stormo and of the rival. They take turns, so that a busy machine slows
    /// both.
    fn run(self, gpu: &Gpu, count: u32, rounds: u32) -> Result<(&'static str, [f64; 2]), Error> {
        Ok(match self {
            Self::KdTree(workload) => ("kiddo", against_kd_tree(gpu, workload, count, rounds)?),
            Self::Textbook(neighbors) => ("textbook", against_textbook(gpu, neighbors, count, rounds)?),
            Self::Clump(side) => ("even", against_even(gpu, side, count, rounds)?),
        })
    }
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
    println!("{:18}{:>10}{:>12}{:>10}{:>10}{:>8}", "workload", "boids", "Stormo ms", "against", "ms", "ratio");
    for (name, race) in Race::all() {
        if names.is_empty() || names.iter().any(|part| name.contains(part)) {
            for &count in &counts {
                let (rival, [ours, theirs]) = race.run(&gpu, count, if is_quick { 1 } else { 15 })?;
                println!("{name:18}{count:10}{ours:12.2}{rival:>10}{theirs:10.2}{:8.2}", ours / theirs);
            }
        }
    }
    Ok(())
}
