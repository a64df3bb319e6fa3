//! Makes a recording of a file's frames, and notes how far and how fast its animals go.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use crate::error::Result;
use crate::flock::{Record, Recording, RecordingWriter};
use crate::io::read::{Frame, Frames, IdNumbers, Sample};
use crate::scene::MAX_PREDATORS;

/// In seconds. A filmed acceleration is mostly noise from one frame to the next.
const SMOOTHING: f64 = 0.15;

/// What is known of a whole recording.
#[derive(Default)]
pub(super) struct Extent {
    /// The least and the greatest corner of all positions.
    pub bounds: Option<[DVec3; 2]>,
    /// For each of the file's species, the most that any frame has.
    pub counts: Vec<u32>,
    /// For each predator's id, its index among the file's bodies.
    pub predators: HashMap<u32, u32>,
    /// The sum of all known speeds, and their number.
    speeds: (f64, f64),
}

impl Extent {
    /// 0 if no speed is known.
    pub fn mean_speed(&self) -> f64 {
        self.speeds.0 / self.speeds.1.max(1.0)
    }
}

pub(super) struct Recorder {
    writer: RecordingWriter,
    ids: IdNumbers,
    extent: Extent,
    /// The last frame's time, index and records.
    last: Option<(f64, i64, Vec<Record>)>,
}

impl Recorder {
    pub fn new(frames: &Frames) -> Self {
        let extent = Extent { counts: vec![0; frames.names.species.names.len()], ..Extent::default() };
        Self { writer: RecordingWriter::default(), ids: IdNumbers::new(frames.highest_id), extent, last: None }
    }

    /// With no times, a frame's number stands for its time.
    pub fn add(&mut self, frame: &Frame, frames: &Frames) -> Result<()> {
        let time = frame.time.unwrap_or(frame.step as f64);
        if self.last.as_ref().is_some_and(|(last, ..)| time <= *last) {
            let cure = "write it in every frame and with more digits, or remove it and use --fps";
            return Err(frames.refuse(format!("`time` does not rise at frame {}; {cure}", frame.step)));
        }
        let mut records = Vec::with_capacity(frame.samples.len() + frame.predators.len());
        let mut counts = vec![0; self.extent.counts.len()];
        for sample in &frame.samples {
            counts[sample.species as usize] += 1;
            records.push(record_of(sample, self.ids.of(sample).map_err(|why| frames.refuse(why))?));
            if let Some(velocity) = sample.velocity {
                self.extent.speeds = (self.extent.speeds.0 + f64::from(velocity.length()), self.extent.speeds.1 + 1.0);
            }
            let [low, high] = self.extent.bounds.unwrap_or([sample.position; 2]);
            self.extent.bounds = Some([low.min(sample.position), high.max(sample.position)]);
        }
        self.extent.counts.iter_mut().zip(counts).for_each(|(most, count)| *most = count.max(*most));
        for sample in &frame.predators {
            let slot = u32::try_from(sample.id).ok().filter(|id| (*id as usize) < MAX_PREDATORS);
            let why = || format!("a predator's id must be from 0 to {}; number them so", MAX_PREDATORS - 1);
            let slot = slot.ok_or_else(|| frames.refuse(why()))?;
            self.extent.predators.insert(slot, sample.species);
            records.push(Record { is_predator: 1, ..record_of(sample, slot) });
        }
        records.sort_by_key(Record::key);
        if let Some((last_time, _, earlier)) = self.last.as_ref().filter(|(_, index, _)| index + 1 == frame.index) {
            records.iter_mut().for_each(|record| follow(record, earlier, time - last_time));
        }
        self.writer.add(time, frame.index, frame.step, &records)?;
        self.last = Some((time, frame.index, records));
        Ok(())
    }

    /// Also gives, for each id of the recording that is not the file's own, the id that the file had.
    pub fn finish(self) -> Result<(Recording, Extent, HashMap<u32, i64>)> {
        Ok((self.writer.finish()?, self.extent, self.ids.changed.into_iter().map(|(own, id)| (id, own)).collect()))
    }
}

fn record_of(sample: &Sample, id: u32) -> Record {
    Record {
        position: sample.position.into(),
        distance: 0.0,
        velocity: sample.velocity.unwrap_or(Vec3::NAN).into(),
        acceleration: [0.0; 3],
        pose: sample.pose,
        id,
        species: sample.species.try_into().unwrap_or(u16::MAX),
        is_predator: 0,
        neighbors: sample.neighbors,
    }
}

/// Carries an animal's distance and acceleration on from the frame before.
fn follow(record: &mut Record, earlier: &[Record], seconds: f64) {
    let Some(before) = record.among(earlier) else { return };
    let (from, to) = (Vec3::from(before.velocity), Vec3::from(record.velocity));
    (record.distance, record.acceleration) = (before.distance, before.acceleration);
    let acceleration = (to - from) / seconds as f32;
    if acceleration.is_finite() {
        let share = 1.0 - (-seconds / SMOOTHING).exp();
        record.distance += f64::from(from.length().midpoint(to.length())) * seconds;
        record.acceleration = Vec3::from(before.acceleration).lerp(acceleration, share as f32).into();
    }
}
