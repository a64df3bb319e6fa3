//! `stormo run`.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, value_parser};
use glam::Vec3;

use super::options::SceneOptions;
use super::progress::Progress;
use super::{is_closed_pipe, print, values};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::{LinkWriter, TrackWriter};
use crate::sim::Simulation;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Run {
    /// A built-in scene's name, or a path to a TOML file
    scene: String,
    /// How many steps to take
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = value_parser!(u32).range(..=1_000_000_000))]
    steps: Option<u32>,
    /// How long to run, to the nearest whole step
    #[arg(long, value_name = "S", value_parser = values::seconds, default_value = "10")]
    seconds: f64,
    /// Seconds simulated first, with no predator, and not written
    #[arg(long, value_name = "S", value_parser = values::seconds, default_value = "0")]
    warmup: f64,
    /// Writes steps 0, K, 2K and so on, and the last
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..), default_value = "1")]
    every: u32,
    /// Writes tracks to a .csv file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Writes each boid's neighbors to a .csv file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let setup = self.options.load(&self.scene)?;
        let target = |option: &str, path: &Option<PathBuf>| {
            if path.as_ref().is_some_and(|path| path.to_string_lossy().contains(super::render::FRAME_NUMBER)) {
                return Err(Error::Input(format!("{option}: a CSV file holds all the steps; leave out the %04d")));
            }
            path.as_ref().map(|path| setup.target(option, path, "csv")).transpose()
        };
        let (tracks, links) = (target("--out", &self.out)?, target("--links", &self.links)?);
        if tracks.is_some() && tracks == links {
            return Err(Error::Input("--out and --links name the same output; give each its own".into()));
        }
        let mut tracks = tracks.as_ref().map(TrackWriter::create).transpose()?;
        let mut links = links.as_ref().map(LinkWriter::create).transpose()?;

        let gpu = setup.gpu()?;
        let mut simulation = setup.start(&gpu)?;
        let warmup = setup.scene.steps_in(self.warmup);
        let steps = self.steps.unwrap_or(setup.scene.steps_in(self.seconds));
        let progress = Progress::new(warmup + steps);
        progress.warm_up(&mut simulation, warmup)?;

        if tracks.is_none() && links.is_none() {
            let began = Instant::now();
            progress.step(&mut simulation, steps)?;
            drop(progress);
            return print(&summary(&gpu, &simulation, began.elapsed().as_secs_f64())?);
        }
        loop {
            write_while_read(&mut tracks, |tracks| tracks.write(&simulation))?;
            write_while_read(&mut links, |links| links.write(&mut simulation))?;
            let left = steps - simulation.steps();
            if left == 0 || (tracks.is_none() && links.is_none()) {
                break;
            }
            progress.step(&mut simulation, self.every.min(left))?;
        }
        // Both are finished, whichever fails.
        tracks.map_or(Ok(()), TrackWriter::finish).and(links.map_or(Ok(()), LinkWriter::finish))
    }
}

/// A closed pipe ends its own output, and the other carries on.
fn write_while_read<W>(writer: &mut Option<W>, write: impl FnOnce(&mut W) -> Result<()>) -> Result<()> {
    match writer.as_mut().map(write) {
        Some(Err(error)) if is_closed_pipe(&error) => *writer = None,
        Some(Err(error)) => return Err(error),
        _ => {}
    }
    Ok(())
}

fn summary(gpu: &Gpu, simulation: &Simulation, wall_seconds: f64) -> Result<String> {
    let boids = simulation.boids()?;
    let velocities = || boids.iter().map(|boid| Vec3::from(boid.velocity).as_dvec3());
    let mean = |sum: f64| sum / boids.len().max(1) as f64;
    let order = mean(velocities().map(glam::DVec3::normalize_or_zero).sum::<glam::DVec3>().length());
    let speed = mean(velocities().map(glam::DVec3::length).sum());
    let neighbors = mean(boids.iter().map(|boid| f64::from(boid.neighbors)).sum());
    Ok(format!(
        "{} boids, {} steps ({:.2} s) in {wall_seconds:.2} s on {}\n\
         at the end: order {order:.3}, mean speed {speed:.3} m/s, {neighbors:.1} neighbors each\n",
        boids.len(),
        simulation.steps(),
        simulation.time(),
        gpu.name(),
    ))
}
