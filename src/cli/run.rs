//! `stormo run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::options::{SceneOptions, Setup};
use super::progress::Progress;
use super::times::Times;
use super::{interrupt, print, tell};
use crate::error::{Error, Result};
use crate::film::{Film, MovingCamera};
use crate::gpu::Gpu;
use crate::io::{
    Claim, Moment, Provenance, Recorder, Schedule, TABLE_FORMATS, Take, Target, Targets, has_extension, is_numbered,
    remove_partials,
};
use crate::measure::{Measures, Meter};
use crate::sim::Simulation;

/// An exported camera frames the flock for this shape of picture, which is that of `render`'s default size.
const ASPECT: f32 = 16.0 / 9.0;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Run {
    /// A built-in scene's name, or a path to a TOML file
    scene: String,
    #[command(flatten)]
    times: Times,
    /// Writes tracks to a .csv, .parquet or .usda file, to a .ply for each frame with %04d in its name, or with - as
    /// CSV to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Writes each boid's neighbors to a .csv or .parquet file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    /// Writes the flock's order, speed, spacing and groups to a .csv or .parquet file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    measures: Option<PathBuf>,
    #[command(flatten)]
    options: SceneOptions,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let setup = self.options.load(&self.scene)?;
        let schedule = self.times.schedule(&setup.scene);
        let targets = self.targets(&setup, schedule)?;
        let _claims = targets.all().map(Claim::take).collect::<Result<Vec<Claim>>>()?;
        let gpu = setup.gpu()?;
        let command = format!("stormo run SCENE{} {}", self.options.start_options(), self.times);
        let provenance = Provenance::new(&gpu, &setup.scene, &command);
        let mut simulation = setup.start(&gpu)?;
        let recorder =
            Recorder::create(&targets, &setup.scene, simulation.flock().origin, schedule, provenance.clone())?;
        let has_camera = targets.tracks.as_ref().is_some_and(|target| target.is_in("usda"));
        if has_camera {
            Film::check_subjects(&simulation)?;
        }
        let progress = Progress::new(schedule.all_steps());
        progress.warm_up(&mut simulation, schedule.warmup)?;
        progress.step(&mut simulation, schedule.first)?;

        if [&self.out, &self.links, &self.measures].iter().all(|path| path.is_none()) {
            let began = Instant::now();
            progress.step(&mut simulation, schedule.steps)?;
            drop(progress);
            return print(&summary(&gpu, &mut simulation, began.elapsed().as_secs_f64())?);
        }
        let is_at_start = schedule.first == Film::first_step(&setup.scene);
        let mut sampler = Sampler {
            camera: has_camera.then(|| MovingCamera::new(simulation.flock(), ASPECT, is_at_start)).transpose()?,
            meter: targets.measures.is_some().then(|| Meter::new(&simulation.indexed)),
            wants_tracks: targets.tracks.is_some(),
            wants_links: targets.links.is_some(),
            simulation,
            progress,
            taken: None,
        };
        let mut outcome = Ok(());
        for moment in schedule.moments() {
            let take = match interrupt::check().and_then(|()| sampler.take(moment)) {
                Ok(take) => take,
                Err(error) => {
                    outcome = Err(error);
                    break;
                }
            };
            // A recorder that has failed takes no more, and gives its error when it is closed.
            if !recorder.write(take) {
                break;
            }
        }
        drop(sampler);
        let mut recording = recorder.close();
        let written = std::mem::replace(&mut recording.outcome, Ok(()));
        let Err(error) = written.and(outcome) else {
            recording.finish()?;
            return targets.all().try_for_each(|target| remove_partials(target, &provenance));
        };
        if let Some(last) = recording.moments.checked_sub(1) {
            let step = schedule.moments().nth(last as usize).map_or(0, |moment| moment.step);
            tell(&format!("stopped after step {step}"));
            let frames = targets.tracks.iter().filter(|target| target.is_in("ply")).filter_map(Target::path);
            frames.for_each(|path| tell(&format!("frames 0 to {last} are in {}", path.display())));
            recording.outputs.into_iter().for_each(interrupt::keep_partial);
        }
        Err(error)
    }

    fn targets(&self, setup: &Setup, schedule: Schedule) -> Result<Targets> {
        let mut taken: Vec<(&str, Target)> = Vec::new();
        let mut target = |option: &'static str, path: &Path, formats: &[&str]| {
            let target = setup.inputs.target(option, path, formats)?;
            check_numbering(option, path, schedule)?;
            if let Some((other, _)) = taken.iter().find(|(_, taken)| *taken == target) {
                return Err(Error::option(format!("{other} and {option} name the same output; give each its own")));
            }
            taken.push((option, target.clone()));
            Ok(target)
        };
        let track_formats = [&TABLE_FORMATS[..], &["usda", "ply"]].concat();
        let targets = Targets {
            tracks: self.out.as_ref().map(|path| target("--out", path, &track_formats)).transpose()?,
            links: self.links.as_ref().map(|path| target("--links", path, &TABLE_FORMATS)).transpose()?,
            measures: self.measures.as_ref().map(|path| target("--measures", path, &TABLE_FORMATS)).transpose()?,
        };
        if schedule.blends() && !taken.is_empty() {
            tell(&format!(
                "note: at {} steps a second, some frames fall between two steps. Their tracks are blended, as `render` \
                 draws them, and their links and measures are of the next step",
                setup.scene.run.rate
            ));
        }
        Ok(targets)
    }
}

fn check_numbering(option: &str, path: &Path, schedule: Schedule) -> Result<()> {
    let refuse = |why: &str| Err(Error::option(format!("{option} {}: {why}", path.display())));
    match (has_extension(path, "ply"), is_numbered(path)) {
        (true, false) if schedule.moments().nth(1).is_some() => {
            refuse("a PLY file holds one frame; put %04d in its name")
        }
        (false, true) => refuse("this file holds all the steps; leave out the %04d"),
        _ => Ok(()),
    }
}

/// Takes a run to each written moment, and asks the GPU for what the outputs need of it.
struct Sampler {
    simulation: Simulation,
    progress: Progress,
    camera: Option<MovingCamera>,
    meter: Option<Meter>,
    wants_tracks: bool,
    wants_links: bool,
    /// The step of the last moment. Several frames may lie before one step.
    taken: Option<u32>,
}

impl Sampler {
    fn take(&mut self, moment: Moment) -> Result<Take> {
        let (last, mut states) = (self.taken.replace(moment.step), Vec::new());
        let is_new = last != Some(moment.step);
        let first = moment.step - u32::from(moment.blend < 1.0);
        for step in (first..=moment.step).filter(|step| Some(*step) > last) {
            self.advance_to(step)?;
            states.extend(self.wants_tracks.then(|| self.simulation.flock().snapshot()));
        }
        Ok(Take {
            moment,
            states,
            shot: self.camera.as_ref().map(|camera| camera.at(moment.blend).shot()),
            measures: match &self.meter {
                Some(meter) if is_new => Some(meter.measure(&mut self.simulation.indexed.search_newest()?)?),
                _ => None,
            },
            links: (is_new && self.wants_links).then(|| self.simulation.links()).transpose()?,
        })
    }

    fn advance_to(&mut self, step: u32) -> Result<()> {
        let steps = step - self.simulation.steps();
        match &mut self.camera {
            Some(camera) => {
                (0..steps).try_for_each(|_| camera.step(&mut self.simulation).map(|()| self.progress.count(1)))
            }
            None => self.progress.step(&mut self.simulation, steps),
        }
    }
}

fn summary(gpu: &Gpu, simulation: &mut Simulation, wall_seconds: f64) -> Result<String> {
    let measures = Meter::new(&simulation.indexed).measure(&mut simulation.indexed.search_newest()?)?.wait()?;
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
