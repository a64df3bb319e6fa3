//! Track files, for callers of the library.

use std::path::Path;
use std::sync::Arc;

use super::read::{Frames, Tracker};
use super::rows::{self, Measured, Tallies};
use super::{Analysis, COLUMNS, Cells, DataFrame, recorded_scene};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::message::suggest;
use crate::scene::{Overrides, Scene};

/// What a track file does not say itself. Each is as the option of `stormo analyze`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrackOptions {
    /// `--fps`: frames a second, for a file with no times.
    pub fps: Option<f64>,
    /// `--column`: each pairs one of Stormo's columns with the file's own name for it.
    pub columns: Vec<(String, String)>,
    /// `--set`: keys of `measures` and `world`, with their values.
    pub set: Vec<(String, String)>,
}

impl TrackOptions {
    /// Returns the scene to measure with, and whether it is the recorded scene of the run that wrote the file.
    pub(crate) fn scene(&self, path: &Path) -> Result<(Scene, bool)> {
        let is_used = |key: &str| ["measures.", "world."].iter().any(|table| key.trim().starts_with(table));
        if let Some((key, _)) = self.set.iter().find(|(key, _)| !is_used(key)) {
            return Err(Error::option(format!("--set {key}: only keys of `measures` and `world` bear on an analysis")));
        }
        let named = |why: Error| Error::file(format!("the scene recorded with {}: {why}", path.display()));
        let recorded = recorded_scene(path)?.map(|text| Scene::from_toml(&text).map_err(named)).transpose()?;
        let is_simulated = recorded.is_some();
        let overrides = Overrides { set: self.set.clone(), ..Overrides::default() };
        let scene = overrides.apply(recorded.unwrap_or_default())?;
        if overrides.sets("world.size") && !scene.world.wraps() {
            let advice = "add --set world.edges=wrap, or leave it out";
            return Err(Error::option(format!("--set world.size has no effect unless the world wraps; {advice}")));
        }
        Ok((scene, is_simulated))
    }

    /// Returns the file's frames, and their rate if it is known.
    pub(crate) fn open(&self, path: &Path) -> Result<(Frames, Option<f64>)> {
        if let Some((column, _)) = self.columns.iter().find(|(column, _)| !COLUMNS.contains(&column.as_str())) {
            return Err(Error::option(format!("no column is named `{column}`; {}", suggest(column, COLUMNS))));
        }
        if let Some(fps) = self.fps.filter(|fps| !(*fps > 0.0 && fps.is_finite())) {
            return Err(Error::option(format!("fps must be a number above 0, not {fps}")));
        }
        let frames = Frames::open(path, &self.columns)?;
        if frames.has_times() && self.fps.is_some() {
            return Err(frames.refuse("it has times of its own, so --fps would have no effect; leave that out".into()));
        }
        let fps = self.fps.or(frames.frame_rate());
        Ok((frames, fps))
    }
}

/// Reads a track file, simulated or filmed, into a row for each boid in each frame, in meters and seconds.
pub fn read_tracks(path: impl AsRef<Path>, options: &TrackOptions) -> Result<DataFrame> {
    let ((scene, _), (frames, fps)) = (options.scene(path.as_ref())?, options.open(path.as_ref())?);
    let mut tracker = Tracker::new(frames, &scene.world, fps)?;
    let (mut steps, mut times, mut samples) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(frame) = tracker.next_frame()? {
        samples.extend(frame.samples);
        steps.resize(samples.len(), frame.step);
        times.resize(samples.len(), frame.time.unwrap_or(f64::NAN));
    }
    let names = tracker.frames.id_names();
    let ids = samples.iter().map(|sample| sample.id);
    let ids = match names.is_empty() {
        true => Cells::Whole(ids.collect()),
        false => Cells::Text(ids.map(|id| names.get(&id).map_or_else(|| id.to_string().into(), Arc::clone)).collect()),
    };
    let mut rows = vec![("step", Cells::Whole(steps)), ("time", Cells::Double(times)), ("id", ids)];
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        rows.push((name, Cells::Double(samples.iter().map(|sample| sample.position[axis]).collect())));
    }
    for (axis, name) in ["vx", "vy", "vz"].into_iter().enumerate() {
        let velocities = samples.iter().map(|sample| sample.velocity.filter(|_| tracker.knows_speeds()));
        rows.push((name, Cells::Single(velocities.map(|own| own.map_or(f32::NAN, |own| own[axis])).collect())));
    }
    Ok(DataFrame::new(rows))
}

/// The measures of each frame of a track file, as `stormo analyze --measures` writes them.
pub fn analyze(gpu: &Gpu, path: impl AsRef<Path>, options: &TrackOptions) -> Result<DataFrame> {
    let ((scene, is_simulated), (frames, fps)) = (options.scene(path.as_ref())?, options.open(path.as_ref())?);
    let mut analysis = Analysis::new(gpu, frames, &scene, fps, is_simulated)?;
    let mut measured: Vec<Measured> = Vec::new();
    while let Some(row) = analysis.next_row()? {
        gpu.check_interrupt()?;
        measured.push(row);
    }
    Ok(DataFrame::new(rows::measures(Tallies::default(), &measured)))
}
