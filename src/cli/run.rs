//! `stormo run`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::autosave::Autosave;
use super::convert::Conversion;
use super::options::{SceneOptions, Setup};
use super::progress::Progress;
use super::reading::Played;
use super::resume::Resume;
use super::sampler::Sampler;
use super::times::Times;
use super::{interrupt, print, tell, values};
use crate::error::{Error, Result};
use crate::film::Film;
use crate::gpu::Gpu;
use crate::io::{
    Claim, Provenance, Purpose, Recorder, Schedule, TABLE_FORMATS, Target, Targets, USD_FORMATS, has_extension,
    is_numbered, remove_partials,
};
use crate::measure::Measures;
use crate::render::Size;
use crate::sim::Simulation;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Run {
    /// A built-in scene's name, or a path to a TOML file
    #[arg(required_unless_present_any = ["resume", "tracks"])]
    scene: Option<String>,
    #[command(flatten)]
    resume: Resume,
    #[command(flatten)]
    played: Played,
    #[command(flatten)]
    times: Times,
    /// Writes tracks to a .csv, .parquet, .usdc or .usda file, to a .ply for each frame with %04d in its name, or with - as
    /// CSV to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The size of the picture that a USD file's camera frames [default: 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<Size>,
    /// Writes each boid's neighbors to a .csv or .parquet file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    /// Writes the flock's order, speed, spacing and groups to a .csv or .parquet file, or with - to standard output
    #[arg(long, value_name = "FILE")]
    measures: Option<PathBuf>,
    /// Writes a checkpoint, by custom NAME.stormo: at the end, on Ctrl-C, and every so often
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Seconds of real time from one checkpoint to the next
    #[arg(long, value_name = "S", value_parser = values::seconds, default_value = "300", requires = "save")]
    save_every: f64,
    #[command(flatten)]
    options: SceneOptions,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let name = self.scene.as_deref();
        if let Some((file, look)) = self.played.file_and_look(name) {
            return self.convert(file, look);
        }
        let setup = self.options.load_or_resume(name, self.resume.path(name))?;
        let schedule = self.times.schedule_from(&setup.scene, setup.clock(self.times.has_warmup())?);
        let targets = self.targets(&setup, schedule)?;
        let checkpoint = self.checkpoint_target(&setup, &targets)?;
        let _claims = targets.all().chain(&checkpoint).map(Claim::take).collect::<Result<Vec<Claim>>>()?;
        let gpu = setup.gpu()?;
        let command = format!("stormo run {} {}{}", setup.start_words, self.times, self.size_words());
        let provenance = Provenance::new(&gpu, &setup.scene, &command);
        let mut simulation = setup.start(&gpu)?;
        let recorder = Recorder::create(
            Some(&gpu),
            &targets,
            &setup.scene,
            simulation.flock().origin,
            schedule,
            provenance.clone(),
        )?;
        if targets.has_camera() {
            Film::check_subjects(&simulation)?;
        }
        let mut progress = Progress::new(schedule.all_steps());
        if let Some(target) = checkpoint {
            simulation.keep_trails();
            progress.autosave = Some(Autosave::new(target, self.save_every));
        }
        let warmed = progress.warm_up(&mut simulation, schedule.warmup);
        let began = Instant::now();
        let outcome = warmed.and_then(|()| take_steps(&mut simulation, &progress, schedule, &targets, &recorder));
        let wall_seconds = began.elapsed().as_secs_f64();

        let autosave = progress.autosave.take();
        drop(progress);
        let saved = autosave.map_or(Ok(()), |autosave| autosave.finish(&mut simulation, &outcome));
        saved.and(close_outputs(recorder, outcome, schedule, &targets, &provenance))?;
        if targets.all().next().is_none() {
            print(&summary(&gpu, &mut simulation, schedule, wall_seconds)?)?;
        }
        Ok(())
    }

    fn convert(&self, file: &Path, look: Option<&str>) -> Result<()> {
        if self.save.is_some() {
            return Err(Error::option("--save: a track file is no run to go on from; start one from it with --init"));
        } else if self.out.is_none() && self.links.is_none() && self.measures.is_none() {
            return Err(Error::option("--tracks: name a file to convert it to with --out, or use `stormo analyze`"));
        }
        let setup = self.options.load_tracks(file, look, self.times.fps, Purpose::Converting)?;
        setup.clock(self.times.has_warmup())?;
        let playback = setup.playback().expect("it was loaded from tracks");
        let conversion = Conversion::new(&setup, playback, &self.times)?;
        let (schedule, targets) = (conversion.schedule, self.targets(&setup, conversion.schedule)?);
        let _claims = targets.all().map(Claim::take).collect::<Result<Vec<Claim>>>()?;
        let gpu = (self.links.is_some() || self.measures.is_some() || targets.has_camera())
            .then(|| setup.gpu())
            .transpose()?;
        let command =
            format!("stormo run {} {}{}", setup.start_words, conversion.words(&self.times), self.size_words());
        let provenance = Provenance::on(&gpu.as_ref().map_or("the CPU".into(), Gpu::name), &setup.scene, &command);
        interrupt::check()?;
        let recorder =
            Recorder::create(gpu.as_ref(), &targets, &setup.scene, playback.origin, schedule, provenance.clone())?;
        let outcome = conversion.write(gpu.as_ref(), &targets, &recorder);
        close_outputs(recorder, outcome, schedule, &targets, &provenance)
    }

    fn size_words(&self) -> String {
        self.size.map(|size| format!(" --size {size}")).unwrap_or_default()
    }

    /// A run may replace the checkpoint that it resumed from, but no other input.
    fn checkpoint_target(&self, setup: &Setup, targets: &Targets) -> Result<Option<Target>> {
        let Some(path) = &self.save else { return Ok(None) };
        let refuse = |why: &str| Err(Error::option(format!("--save {}: {why}", path.display())));
        let (target, resumed) = (Target::file(path), self.resume.path(self.scene.as_deref()).map(Target::file));
        if path == Path::new("-") || is_numbered(path) {
            refuse("a checkpoint is one file; name it, such as run.stormo")
        } else if targets.all().any(|other| *other == target || other.scene_beside().as_ref() == Some(&target)) {
            refuse("another output has this name; give each its own")
        } else if setup.inputs.contains(&target) && resumed.as_ref() != Some(&target) {
            refuse("this is also an input, which would be lost; name another file")
        } else {
            Ok(Some(target))
        }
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
        let track_formats = [&TABLE_FORMATS[..], &USD_FORMATS, &["ply"]].concat();
        let targets = Targets {
            tracks: self.out.as_ref().map(|path| target("--out", path, &track_formats)).transpose()?,
            links: self.links.as_ref().map(|path| target("--links", path, &TABLE_FORMATS)).transpose()?,
            measures: self.measures.as_ref().map(|path| target("--measures", path, &TABLE_FORMATS)).transpose()?,
            aspect: self.size.map_or(16.0 / 9.0, Size::aspect),
        };
        if self.size.is_some() && !targets.has_camera() {
            return Err(Error::option("--size shapes the camera of a USD file; write one with --out, or leave it out"));
        }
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

/// Takes the steps after the warm-up, and gives the recorder each moment that is to be written.
fn take_steps(
    simulation: &mut Simulation,
    progress: &Progress,
    schedule: Schedule,
    targets: &Targets,
    recorder: &Recorder,
) -> Result<()> {
    progress.step(simulation, schedule.first - schedule.start)?;
    if targets.all().next().is_some() {
        let mut sampler = Sampler::new(simulation, progress, targets)?;
        for moment in schedule.moments() {
            interrupt::check()?;
            // A recorder that has failed takes no more, and gives its error when it is closed.
            if !recorder.write(sampler.take(moment)?) {
                return Ok(());
            }
        }
    }
    let steps_left = schedule.first + schedule.steps - simulation.steps();
    progress.step(simulation, steps_left)
}

/// Gives the outputs their names. If the run has stopped early, keeps them as partial files, and returns why.
fn close_outputs(
    recorder: Recorder,
    outcome: Result<()>,
    schedule: Schedule,
    targets: &Targets,
    provenance: &Provenance,
) -> Result<()> {
    let mut recording = recorder.close();
    let written = std::mem::replace(&mut recording.outcome, Ok(()));
    let Err(error) = written.and(outcome) else {
        recording.finish()?;
        return targets.all().try_for_each(|target| remove_partials(target, provenance));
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

fn summary(gpu: &Gpu, simulation: &mut Simulation, schedule: Schedule, wall_seconds: f64) -> Result<String> {
    let measures = simulation.measure()?;
    let (count, steps, adapter) = (measures.count, simulation.steps() - schedule.start, gpu.name());
    let time = simulation.time() - schedule.time_of(schedule.start);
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
