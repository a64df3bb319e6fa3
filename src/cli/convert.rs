//! `stormo run --tracks`: writes a track file's frames as a run's would be written.

use glam::{DVec3, Vec3};

use super::interrupt;
use super::options::Setup;
use super::progress::Progress;
use super::times::Times;
use crate::error::{Error, Result};
use crate::flock::{Animal, Flock, FlockBounds, Playback, Record};
use crate::gpu::Gpu;
use crate::io::{Moment, Recorder, Schedule, State, Take, Targets};
use crate::measure::Meter;
use crate::render::{Camera, CameraMoves};
use crate::scene::Scene;
use crate::search::IndexedFlock;

/// Rates that differ by less than this share are the same.
const SAME_RATE: f64 = 1e-6;
const MOST_STEPS: f64 = 1e9;

pub(super) struct Conversion<'a> {
    playback: &'a Playback,
    scene: &'a Scene,
    /// Its steps are the file's frames, or those of another rate that it is resampled at.
    pub schedule: Schedule,
    every: u32,
    /// Steps a second, if they are not the file's frames.
    new_rate: Option<f64>,
}

struct Frame {
    /// The steps since the first frame.
    along: u32,
    /// The step's number, as it is written.
    step: u32,
    time: f64,
    records: Vec<Record>,
}

impl<'a> Conversion<'a> {
    pub fn new(setup: &'a Setup, playback: &'a Playback, times: &Times) -> Result<Self> {
        let recording = &playback.recording;
        let new_rate =
            times.fps.filter(|fps| (fps * recording.interval() - 1.0).abs() > SAME_RATE && !playback.has_output_rate);
        let rate = new_rate.unwrap_or(recording.interval().recip());
        let all = (recording.duration() * rate + 1e-3).floor();
        if all > MOST_STEPS {
            return Err(Error::limit(format!("that is {all} frames, and there may be {MOST_STEPS}; lower --fps")));
        }
        let steps = times.steps_at(rate).unwrap_or(all as u32);
        if f64::from(steps) > all {
            let seconds = recording.duration();
            return Err(Error::option(format!(
                "the tracks end after {all} steps, or {seconds:.3} s; ask for no more, or leave the length out"
            )));
        }
        let schedule = Schedule::of_frames(rate, steps, times.every);
        Ok(Self { playback, scene: &setup.scene, schedule, every: times.every, new_rate })
    }

    /// The options that ask for the same frames.
    pub fn words(&self, times: &Times) -> String {
        let pace = times.fps.map_or(format!("--every {}", self.every), |fps| format!("--fps {fps}"));
        format!("--steps {} {pace}", self.schedule.steps)
    }

    /// The frames are numbered from 0.
    fn frame(&self, number: u64) -> Result<Option<Frame>> {
        let recording = &self.playback.recording;
        if let Some(rate) = self.new_rate {
            let (step, time) = (number as u32, recording.first.time + number as f64 / rate);
            return Ok(Some(Frame { along: step, step, time, records: recording.at(time, &self.scene.world)? }));
        } else if number >= recording.frames {
            return Ok(None);
        }
        let (stamp, records) = recording.frame(number)?;
        let along = (stamp.index - recording.first.index) as u32;
        let has_own_steps = u32::try_from(recording.first.step).is_ok() && u32::try_from(recording.last.step).is_ok();
        let step = if has_own_steps { stamp.step as u32 } else { along };
        Ok(Some(Frame { along, step, time: stamp.time, records }))
    }

    /// `gpu` is needed for links and measures.
    pub fn write(&self, gpu: Option<&Gpu>, targets: &Targets, recorder: &Recorder) -> Result<()> {
        let (scene, origin, last) = (self.scene, self.playback.origin, self.schedule.steps);
        let (moves, gpu) =
            (CameraMoves::new(scene)?, gpu.filter(|_| targets.links.is_some() || targets.measures.is_some()));
        let mut indexed = gpu.map(|gpu| Flock::new(gpu, scene.clone(), origin).map(IndexedFlock::new)).transpose()?;
        let meter = indexed.as_ref().filter(|_| targets.measures.is_some()).map(Meter::new);
        let (progress, mut camera, mut written) =
            (Progress::of(last.into(), "converting", "frames"), None::<Camera>, 0);
        for number in 0.. {
            let Some(Frame { along, step, time, records }) = self.frame(number)?.filter(|frame| frame.along <= last)
            else {
                break;
            };
            interrupt::check()?;
            progress.count(1);
            if !along.is_multiple_of(self.every) && along < last {
                continue;
            }
            let animals = self.playback.animals(&records, time, scene);
            let local = || animals.boids.iter().map(|boid| boid.clone().into_local(origin, scene));
            let (mut links, mut measures, mut shot) = (None, None, None);
            if let Some(indexed) = &mut indexed {
                indexed.flock.has_turnover = true;
                indexed.fill(0, local())?;
                let mut search = indexed.search_newest()?;
                measures = meter.as_ref().map(|meter| meter.measure(&mut search)).transpose()?;
                links = targets.links.as_ref().map(|_| pollster::block_on(search.links())).transpose()?;
            }
            if targets.has_camera() && !animals.boids.is_empty() {
                let bounds = bounds_of(&Vec::from_iter(local()));
                let camera = camera.get_or_insert_with(|| Camera::new(scene, origin, &bounds, targets.aspect, false));
                camera.advance(self.schedule.fps().recip() as f32, &bounds, targets.aspect);
                moves.apply(camera, time - self.playback.recording.first.time);
                shot = Some(camera.shot());
            }
            let time_code = f64::from(along) / f64::from(self.every);
            let moment = Moment { frame: written, step, blend: 1.0, time, time_code, is_filmed: false };
            // A recorder that has failed takes no more, and gives its error when it is closed.
            if !recorder.write(Take { moment, states: vec![State::FromFile(animals)], shot, links, measures }) {
                break;
            }
            written += 1;
        }
        Ok(())
    }
}

/// What a camera needs to know of some boids.
fn bounds_of(boids: &[Animal]) -> FlockBounds {
    let mean = |of: &dyn Fn(&Animal) -> Vec3| {
        (boids.iter().map(|boid| of(boid).as_dvec3()).sum::<DVec3>() / boids.len() as f64).as_vec3()
    };
    let center = mean(&|boid| boid.position.into());
    let spread = mean(&|boid| (Vec3::from(boid.position) - center).powf(2.0)).map(f32::sqrt);
    FlockBounds { center, spread, velocity: mean(&|boid| boid.velocity.into()), ..FlockBounds::default() }
}
