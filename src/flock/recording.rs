//! All the frames of a track file, kept in a temporary file, so that any of them can be had at once.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use tempfile::SpooledTempFile;

use crate::error::{Error, Result};
use crate::scene::World;

/// A longer recording goes to disk, except in a browser.
const MOST_BYTES_IN_MEMORY: usize = if cfg!(target_family = "wasm") { usize::MAX } else { 1 << 20 };
/// A time that is this near to a frame, as a share of the way to the next, is that frame's.
const ON_A_FRAME: f64 = 1e-4;

/// One animal in one frame.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Record {
    pub position: [f64; 3],
    /// How far it has traveled since it was last lost.
    pub distance: f64,
    /// NaN if it is not known.
    pub velocity: [f32; 3],
    /// Smoothed.
    pub acceleration: [f32; 3],
    /// Its bank, beat and effort. Each is NaN if the file lacks it.
    pub pose: [f32; 3],
    pub id: u32,
    pub species: u16,
    pub is_predator: u16,
    pub neighbors: u32,
}

impl Record {
    /// A frame's records are in this order.
    pub fn key(&self) -> (u16, u32) {
        (self.is_predator, self.id)
    }

    /// The same animal among those of another frame.
    pub fn among<'a>(&self, others: &'a [Self]) -> Option<&'a Self> {
        others.binary_search_by_key(&self.key(), Self::key).ok().map(|index| &others[index])
    }

    fn toward(&self, later: &Self, share: f64, world: &World) -> Self {
        let mix = |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(to.into(), share as f32).to_array();
        let (from, mut pose) = (DVec3::from(self.position), mix(self.pose, later.pose));
        let offset = DVec3::from(later.position) - from;
        let offset = if world.wraps() { world.short_way(offset.as_vec3()).as_dvec3() } else { offset };
        pose[1] = (self.pose[1] + share as f32 * (later.pose[1] - self.pose[1]).rem_euclid(1.0)).fract();
        Self {
            position: (from + share * offset).into(),
            distance: self.distance + share * (later.distance - self.distance),
            velocity: mix(self.velocity, later.velocity),
            acceleration: mix(self.acceleration, later.acceleration),
            pose,
            ..*self
        }
    }
}

/// When a frame is.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Stamp {
    pub time: f64,
    /// Counts frames from 0, including those that the file skips.
    pub index: i64,
    /// The file's own number for it.
    pub step: i64,
    /// Where its records are among all of them.
    first: u64,
    count: u64,
}

fn failed(source: io::Error) -> Error {
    Error::Output { name: "a copy of the tracks in the folder for temporary files".into(), source }
}

pub(crate) struct RecordingWriter {
    stamps: BufWriter<SpooledTempFile>,
    records: BufWriter<SpooledTempFile>,
    frames: u64,
    /// The last frame's.
    last: Stamp,
}

impl Default for RecordingWriter {
    fn default() -> Self {
        let [stamps, records] =
            [(); 2].map(|()| BufWriter::with_capacity(1 << 16, SpooledTempFile::new(MOST_BYTES_IN_MEMORY)));
        Self { stamps, records, frames: 0, last: Stamp::default() }
    }
}

impl RecordingWriter {
    /// Times must rise, and the records must be in order of their keys.
    pub fn add(&mut self, time: f64, index: i64, step: i64, records: &[Record]) -> Result<()> {
        self.last = Stamp { time, index, step, first: self.last.first + self.last.count, count: records.len() as u64 };
        self.frames += 1;
        self.stamps.write_all(bytemuck::bytes_of(&self.last)).map_err(failed)?;
        self.records.write_all(bytemuck::cast_slice(records)).map_err(failed)
    }

    pub fn finish(self) -> Result<Recording> {
        let [stamps, records] =
            [self.stamps, self.records].map(|file| file.into_inner().map_err(|error| failed(error.into_error())));
        let (stamps, records) = (stamps?.into(), records?.into());
        let mut recording =
            Recording { stamps, records, frames: self.frames, first: Stamp::default(), last: self.last };
        recording.first = recording.stamps(0..self.frames.min(1))?.pop().unwrap_or_default();
        Ok(recording)
    }
}

pub(crate) struct Recording {
    stamps: Mutex<SpooledTempFile>,
    records: Mutex<SpooledTempFile>,
    pub frames: u64,
    pub first: Stamp,
    pub last: Stamp,
}

fn read<T: Pod>(file: &Mutex<SpooledTempFile>, items: Range<u64>) -> Result<Vec<T>> {
    let (mut file, mut read) =
        (file.lock().unwrap_or_else(PoisonError::into_inner), vec![T::zeroed(); items.clone().count()]);
    file.seek(SeekFrom::Start(items.start * size_of::<T>() as u64)).map_err(failed)?;
    file.read_exact(bytemuck::cast_slice_mut(&mut read)).map_err(failed)?;
    Ok(read)
}

impl Recording {
    pub fn duration(&self) -> f64 {
        self.last.time - self.first.time
    }

    /// The mean time from one frame to the next. It is 1 if there is only one.
    pub fn interval(&self) -> f64 {
        if self.frames > 1 { self.duration() / (self.last.index - self.first.index) as f64 } else { 1.0 }
    }

    pub fn stamps(&self, frames: Range<u64>) -> Result<Vec<Stamp>> {
        read(&self.stamps, frames)
    }

    pub fn records(&self, stamp: Stamp) -> Result<Vec<Record>> {
        read(&self.records, stamp.first..stamp.first + stamp.count)
    }

    pub fn frame(&self, number: u64) -> Result<(Stamp, Vec<Record>)> {
        let stamp = self.stamps(number..number + 1)?[0];
        Ok((stamp, self.records(stamp)?))
    }

    /// The number of records in all frames.
    pub fn size(&self) -> u64 {
        self.last.first + self.last.count
    }

    /// The number of frames that come before some moment.
    pub fn frames_before(&self, is_before: impl Fn(&Stamp) -> bool) -> Result<u64> {
        let mut range = 0..self.frames;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            range = if is_before(&self.stamps(middle..middle + 1)?[0]) {
                middle + 1..range.end
            } else {
                range.start..middle
            };
        }
        Ok(range.start)
    }

    /// The animals of the frame that is nearest to a time, each moved toward its place in the frame on the other side.
    /// Nothing is shown in a gap, or made up to bridge it.
    pub fn at(&self, time: f64, world: &World) -> Result<Vec<Record>> {
        let next = self.frames_before(|stamp| stamp.time <= time)?;
        let stamps = self.stamps(next.saturating_sub(1)..self.frames.min(next + 1))?;
        let &[earlier, later] = &stamps[..] else { return self.nearest_to(time, &stamps) };
        if later.index != earlier.index + 1 {
            return self.nearest_to(time, &stamps);
        }
        let share = (time - earlier.time) / (later.time - earlier.time);
        let (before, after) = (self.records(earlier)?, self.records(later)?);
        let between = |own: &Record| match (own.among(&before), own.among(&after)) {
            (Some(from), Some(to)) if (ON_A_FRAME..1.0 - ON_A_FRAME).contains(&share) => from.toward(to, share, world),
            _ => *own,
        };
        Ok(if share < 0.5 { &before } else { &after }.iter().map(between).collect())
    }

    fn nearest_to(&self, time: f64, stamps: &[Stamp]) -> Result<Vec<Record>> {
        let near = stamps.iter().find(|stamp| (stamp.time - time).abs() <= 0.5 * self.interval());
        near.map_or(Ok(Vec::new()), |stamp| self.records(*stamp))
    }
}
