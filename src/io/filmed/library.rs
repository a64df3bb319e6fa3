//! Track files, for callers of the library.

use std::path::Path;
use std::sync::Arc;

use super::analysis::Analysis;
use super::opened::OpenedTracks;
use super::page;
use super::study::Study;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::io::read::{Sample, TrackFile, TrackOptions};
use crate::io::rows::{self, Tallies};
use crate::io::{Cells, DataFrame, Target};

/// Refuses a rate that would have no effect.
fn open(path: &Path, options: &TrackOptions) -> Result<OpenedTracks> {
    let tracks = OpenedTracks::new(&TrackFile::at(path), options)?;
    tracks.tracker.frames.check_fps_is_used().map(|()| tracks)
}

/// Reads a track file into a row for each boid in each frame, and says in a sentence what it recognized and assumed.
/// Lengths are in meters if their scale is known. A point with no track has the id -1, or an empty one among names.
pub fn read_tracks(path: impl AsRef<Path>, options: &TrackOptions) -> Result<(DataFrame, String)> {
    let mut tracker = open(path.as_ref(), options)?.tracker;
    let (mut steps, mut times, mut samples) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(frame) = tracker.next_frame()? {
        samples.extend(frame.samples);
        steps.resize(samples.len(), frame.step);
        times.resize(samples.len(), frame.time.unwrap_or(f64::NAN));
    }
    let names = &tracker.frames.names;
    let name = |sample: &Sample| match names.of_id(sample.id) {
        Some(name) => Arc::clone(name),
        None => if sample.is_tracked() { sample.id.to_string() } else { String::new() }.into(),
    };
    let ids = match names.ids.names.is_empty() {
        true => Cells::Whole(samples.iter().map(|sample| if sample.is_tracked() { sample.id } else { -1 }).collect()),
        false => Cells::Text(samples.iter().map(name).collect()),
    };
    let mut rows = vec![("step", Cells::Whole(steps)), ("time", Cells::Double(times)), ("id", ids)];
    if names.species.names.iter().any(|name| !name.is_empty()) {
        let species = samples.iter().map(|sample| Arc::clone(&names.species.names[sample.species as usize]));
        rows.push(("species", Cells::Text(species.collect())));
    }
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        rows.push((name, Cells::Double(samples.iter().map(|sample| sample.position[axis]).collect())));
    }
    for (axis, name) in ["vx", "vy", "vz"].into_iter().enumerate() {
        let velocities = samples.iter().map(|sample| sample.velocity.filter(|_| tracker.knows_speeds()));
        rows.push((name, Cells::Single(velocities.map(|own| own.map_or(f32::NAN, |own| own[axis])).collect())));
    }
    Ok((DataFrame::new(rows), tracker.frames.about.sentence()))
}

/// The measures of each frame of a track file, as `stormo analyze --measures` writes them.
pub fn analyze(gpu: &Gpu, path: impl AsRef<Path>, options: &TrackOptions) -> Result<DataFrame> {
    let mut analysis = Analysis::new(open(path.as_ref(), options)?, || Ok(gpu.clone()))?;
    let mut measured = Vec::new();
    while let Some(row) = analysis.next_row()? {
        gpu.check_interrupt()?;
        measured.push(row);
    }
    Ok(DataFrame::new(rows::measures(Tallies::default(), &measured)))
}

/// The measures and [the field's figures](crate::field) of track files, side by side, as `stormo analyze` reports them.
#[derive(Default)]
pub struct Report {
    pub(crate) studies: Vec<Study>,
}

impl Report {
    /// Measures one more file.
    pub fn add(&mut self, gpu: &Gpu, path: impl AsRef<Path>, options: &TrackOptions) -> Result<()> {
        let mut analysis = Analysis::new(open(path.as_ref(), options)?, || Ok(gpu.clone()))?;
        self.studies.push(Study::new(&mut analysis, options, true, |_| Ok(()), &|| gpu.check_interrupt())?);
        Ok(())
    }

    /// What `--json` prints.
    pub fn to_json(&self) -> String {
        let report = serde_json::json!({ "version": env!("CARGO_PKG_VERSION"), "files": self.studies });
        report.to_string()
    }

    /// What `--report` writes.
    pub fn to_html(&self) -> String {
        page::html(&self.studies)
    }

    /// Writes the page. An old file stays until the new is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Target::file(path.as_ref()).save(self.to_html())
    }
}
