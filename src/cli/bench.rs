//! `stormo bench`.

use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::json;

use super::options::{SceneOptions, Setup};
use super::progress::Progress;
use super::{print, values};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Camera, Cast, Exposure, Picture, Size};
use crate::sim::Stage;

/// Not timed: drivers compile at first use, and the search has no hints at first.
const UNTIMED_STEPS: u32 = 3;
const METHOD: &str = "a stage is the median wall time when awaited alone; a step is the mean of steps taken in a row";

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Bench {
    /// A built-in scene's name, or a path to a TOML file. With none, times 1M fish (radius) and 1M starlings (nearest)
    scene: Option<String>,
    /// How many steps to time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), default_value = "10")]
    steps: u32,
    /// Seconds simulated first, with no predator
    #[arg(long, value_name = "S", value_parser = values::seconds, default_value = "0")]
    warmup: f64,
    /// The size of the picture drawn
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "1920x1080")]
    size: Size,
    /// Prints JSON, on one line for each scene
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: SceneOptions,
}

struct Timing {
    count: u32,
    mean_neighbors: f64,
    /// Milliseconds for each of `Stage::ALL`, and for drawing.
    medians: [f64; 4],
    /// Less than its stages add up to, where waiting for each one costs time.
    step: f64,
}

impl Bench {
    pub fn run(mut self) -> Result<()> {
        if self.scene.is_none() {
            self.options.count.get_or_insert(1_000_000);
        }
        for name in self.scene.as_deref().map_or(vec!["fish", "starlings"], |name| vec![name]) {
            let setup = self.options.load(name)?;
            let gpu = setup.gpu()?;
            let Timing { count, mean_neighbors, medians: [sort, steer, hunt, draw], step } = self.time(&gpu, &setup)?;
            let mut modes: Vec<&str> = setup.scene.species.iter().map(|species| species.neighbors.word()).collect();
            modes.dedup();
            let (mode, adapter, Size { width, height }) = (modes.join(" and "), gpu.name(), self.size);
            print(&if self.json {
                let report = json!({
                    "scene": name, "count": count, "neighbors": mode, "mean_neighbors": mean_neighbors,
                    "adapter": adapter, "steps": self.steps, "size": [width, height], "method": METHOD,
                    "sort_ms": sort, "steer_ms": steer, "hunt_ms": hunt, "step_ms": step, "draw_ms": draw,
                });
                format!("{report}\n")
            } else {
                format!(
                    "{name}: {count} boids, by {mode}, {mean_neighbors:.1} neighbors each\n\
                     {adapter}\n{} steps; {METHOD}\n  \
                     sort  {sort:10.3} ms\n  steer {steer:10.3} ms\n  hunt  {hunt:10.3} ms\n  \
                     step  {step:10.3} ms\n  draw  {draw:10.3} ms at {width}x{height}\n\n",
                    self.steps
                )
            })?;
        }
        Ok(())
    }

    fn time(&self, gpu: &Gpu, setup: &Setup) -> Result<Timing> {
        let mut simulation = setup.start(gpu)?;
        let mut picture = Picture::new(gpu, &simulation, Cast::new(gpu, &setup.scene)?, self.size, false)?;
        let warmup = setup.scene.steps_in(self.warmup);
        let progress = Progress::new(warmup + UNTIMED_STEPS + 2 * self.steps);
        progress.warm_up(&mut simulation, warmup)?;
        let mut camera = Camera::new(simulation.scene(), &simulation.survey()?, self.size.aspect(), false);
        picture.sight(&simulation, &mut camera)?;

        let mut samples: [Vec<f64>; 4] = Default::default();
        for _ in 0..UNTIMED_STEPS + self.steps {
            for (stage, samples) in Stage::ALL.into_iter().zip(&mut samples) {
                samples.push(milliseconds(|| gpu.wait(Some(gpu.submit(|encoder| simulation.record(stage, encoder)))))?);
            }
            samples[3].push(milliseconds(|| picture.expose(&simulation, &camera, Exposure::single(1.0)))?);
            progress.count(1);
        }
        let began = Instant::now();
        simulation.step(self.steps)?;
        gpu.wait(None)?;
        let step = began.elapsed().as_secs_f64() * 1000.0 / f64::from(self.steps);
        let boids = simulation.boids()?;
        Ok(Timing {
            step,
            count: boids.len() as u32,
            mean_neighbors: boids.iter().map(|boid| f64::from(boid.neighbors)).sum::<f64>() / boids.len().max(1) as f64,
            medians: samples.map(|mut samples| {
                let timed = &mut samples[UNTIMED_STEPS as usize..];
                *timed.select_nth_unstable_by(timed.len() / 2, f64::total_cmp).1
            }),
        })
    }
}

fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let began = Instant::now();
    work()?;
    Ok(began.elapsed().as_secs_f64() * 1000.0)
}
