//! `stormo run`.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, value_parser};

use super::options::{SceneOptions, Setup};
use super::progress::Progress;
use super::{is_closed_pipe, print, values};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::io::{Record, Recorder, Target};
use crate::measure::{Measures, Meter};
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
    /// Writes the flock's order, speed, spacing and groups to a .csv file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    measures: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let setup = self.options.load(&self.scene)?;
        let mut recorders = self.recorders(&setup)?;
        let gpu = setup.gpu()?;
        let mut simulation = setup.start(&gpu)?;
        let warmup = setup.scene.steps_in(self.warmup);
        let steps = self.steps.unwrap_or(setup.scene.steps_in(self.seconds));
        let progress = Progress::new(warmup + steps);
        progress.warm_up(&mut simulation, warmup)?;

        if recorders.is_empty() {
            let began = Instant::now();
            progress.step(&mut simulation, steps)?;
            drop(progress);
            return print(&summary(&gpu, &mut simulation, began.elapsed().as_secs_f64())?);
        }
        loop {
            for mut recorder in std::mem::take(&mut recorders) {
                match recorder.write(&gpu, &mut simulation) {
                    Ok(()) => recorders.push(recorder),
                    // A closed pipe ends its own output, and the others carry on.
                    Err(error) if is_closed_pipe(&error) => {}
                    Err(error) => return Err(error),
                }
            }
            let left = steps - simulation.steps();
            if left == 0 || recorders.is_empty() {
                break;
            }
            progress.step(&mut simulation, self.every.min(left))?;
        }
        let failures: Vec<Error> = recorders.into_iter().filter_map(|recorder| recorder.finish().err()).collect();
        failures.into_iter().find(|error| !is_closed_pipe(error)).map_or(Ok(()), Err)
    }

    fn recorders(&self, setup: &Setup) -> Result<Vec<Recorder>> {
        let named = [
            ("--out", &self.out, Record::Tracks),
            ("--links", &self.links, Record::Links),
            ("--measures", &self.measures, Record::Measures),
        ];
        let mut outputs: Vec<(&str, Record, Target)> = Vec::new();
        for (option, path, record) in named {
            let Some(path) = path else { continue };
            if path.to_string_lossy().contains(super::render::FRAME_NUMBER) {
                return Err(Error::Input(format!("{option}: a CSV file holds all the steps; leave out the %04d")));
            }
            let target = setup.target(option, path, &["csv"])?;
            if let Some((other, ..)) = outputs.iter().find(|(.., taken)| *taken == target) {
                return Err(Error::Input(format!("{other} and {option} name the same output; give each its own")));
            }
            outputs.push((option, record, target));
        }
        outputs.iter().map(|(_, record, target)| Recorder::create(*record, target, &setup.scene)).collect()
    }
}

fn summary(gpu: &Gpu, simulation: &mut Simulation, wall_seconds: f64) -> Result<String> {
    let measures = Meter::new(gpu, simulation).measure(simulation)?;
    let (count, steps, time, adapter) = (measures.count, simulation.steps(), simulation.time(), gpu.name());
    let mut text = format!("{count} boids, {steps} steps ({time:.2} s) in {wall_seconds:.2} s on {adapter}\n");
    if let Measures { order: Some(order), speed: Some(speed), neighbors: Some(neighbors), groups, .. } = measures {
        text += &format!(
            "at the end: order {order:.3}, mean speed {speed:.3} m/s, neighbors {neighbors:.1}, groups {groups}\n"
        );
    }
    if measures.has_turnover() {
        text += &format!("{} eaten, {} starved, {} born\n", measures.eaten, measures.starved, measures.born);
    }
    Ok(text)
}
