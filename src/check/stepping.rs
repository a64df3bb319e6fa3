//! Repeats a run, and times one.

use indicatif::HumanCount;
use web_time::Instant;

use super::{require, scene};
use crate::error::Result;
use crate::flock::Animal;
use crate::gpu::Gpu;
use crate::sim::Simulation;

const REPEATED_BOIDS: u32 = 3000;
const REPEATED_STEPS: u32 = 30;
/// The flock that is timed grows tenfold until a step takes this many milliseconds, or it has a million boids.
const ENOUGH_TO_TIME: f64 = 5.0;
const TIMED_STEPS: u32 = 16;

pub(super) async fn boids(gpu: &Gpu, simulation: &Simulation) -> Result<Vec<Animal>> {
    let snapshot = simulation.flock().snapshot();
    gpu.finished().await?;
    Ok(snapshot.animals()?.boids)
}

pub(super) async fn repeat(gpu: &Gpu) -> Result<String> {
    for name in ["fish", "starlings"] {
        let scene = scene(name, REPEATED_BOIDS, "predator.enabled=true")?;
        let (mut first, mut second) = (Simulation::new(gpu, &scene)?, Simulation::new(gpu, &scene)?);
        let start = boids(gpu, &first).await?;
        first.step_async(REPEATED_STEPS).await?;
        for _ in 0..REPEATED_STEPS {
            second.step_async(1).await?;
        }
        let (first, second) = (boids(gpu, &first).await?, boids(gpu, &second).await?);
        let has_moved = |(before, after): &(&Animal, &Animal)| {
            before.id == after.id && before.position != after.position && after.position.iter().all(|x| x.is_finite())
        };
        let moved = start.iter().zip(&first).filter(has_moved).count();
        require(moved == REPEATED_BOIDS as usize, || format!("only {moved} of {REPEATED_BOIDS} {name} moved"))?;
        let unlike = first.iter().zip(&second).filter(|(first, second)| first != second).count();
        require(unlike == 0, || format!("{unlike} of {REPEATED_BOIDS} {name} differ between two runs of one seed"))?;
    }
    Ok(format!("{REPEATED_STEPS} steps of hunted fish and of starlings give the same bits twice"))
}

pub(super) async fn time(gpu: &Gpu) -> Result<String> {
    let mut count = 10_000;
    loop {
        let mut simulation = Simulation::new(gpu, &scene("starlings", count, "")?)?;
        // The first steps have no hints for their search, and come in small parts.
        simulation.step_async(4).await?;
        let began = Instant::now();
        simulation.step_async(TIMED_STEPS).await?;
        let milliseconds = 1000.0 * began.elapsed().as_secs_f64() / f64::from(TIMED_STEPS);
        if milliseconds > ENOUGH_TO_TIME || count == 1_000_000 {
            return Ok(format!("a step of {} starlings takes {milliseconds:.2} ms", HumanCount(count.into())));
        }
        count *= 10;
    }
}
