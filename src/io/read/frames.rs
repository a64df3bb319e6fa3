//! Reads a track file frame by frame.
//!
//! A file whose rows are in order is read twice, first to count its frames, and is never held in memory. Any other file
//! is read into memory and sorted.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};

use super::columns::{Columns, Field, POSITION, VELOCITY};
use super::ids::likely_id_column;
use super::{Reading, Row, Source, refused};
use crate::error::Result;
use crate::flock::{MAX_COORDINATE, MAX_VELOCITY};
use crate::io::quoted;

/// The largest whole number that a float holds exactly. Ids that are names are numbered from here.
const MOST_WHOLE: i64 = 1 << 53;

fn as_whole(number: f64) -> Option<i64> {
    Some(number as i64).filter(|whole| *whole as f64 == number && whole.unsigned_abs() < MOST_WHOLE as u64)
}

/// One animal in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// In a file with no ids, this is the number of its line.
    pub id: i64,
    pub position: DVec3,
    pub velocity: Option<Vec3>,
    pub neighbors: u32,
    line: u64,
}

pub(crate) struct Frame {
    /// The value of the column `step`, or else of `frame`. In a file with neither, this is `index`.
    pub step: i64,
    pub time: Option<f64>,
    /// Counts frames from 0, including those that the file skips.
    pub index: i64,
    /// Whether only `time` tells frames apart, and the next frame comes after less than a fifth of the usual interval.
    pub is_close_to_next: bool,
    /// The boids that have a position, in order of id.
    pub samples: Vec<Sample>,
    /// How many rows of boids have no position.
    pub rows_without_position: u64,
}

/// One row, as numbers.
#[derive(Clone, Copy)]
struct Entry {
    clock: f64,
    step: Option<i64>,
    time: Option<f64>,
    is_boid: bool,
    sample: Option<Sample>,
}

/// The frames of a file and their sizes, found from the column that tells frames apart (see `Columns::clock`).
#[derive(Default)]
struct FrameCounts {
    rows: u64,
    /// Each frame's value in that column.
    clocks: Vec<f64>,
    /// The rows in the latest frame.
    last_rows: u64,
    /// The rows in the largest frame.
    most_rows: u64,
}

impl FrameCounts {
    /// Counts a row. Returns whether it is in order.
    fn add(&mut self, clock: f64) -> bool {
        let last = self.clocks.last().copied();
        if last != Some(clock) {
            self.clocks.push(clock);
            self.last_rows = 0;
        }
        (self.rows, self.last_rows) = (self.rows + 1, self.last_rows + 1);
        self.most_rows = self.most_rows.max(self.last_rows);
        last.is_none_or(|last| last <= clock)
    }

    /// The usual difference of the clock from one frame to the next.
    fn interval(&self, clock: Option<Field>) -> f64 {
        let mut intervals: Vec<f64> = self.clocks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        // A run always writes its last step, so its last interval may be shorter than the others.
        if clock == Some(Field::Step) && intervals.len() > 1 {
            intervals.pop();
        }
        intervals.sort_by(f64::total_cmp);
        // The median, since times jitter, and an odd frame may come early.
        intervals.get(intervals.len().saturating_sub(1) / 2).copied().unwrap_or(1.0)
    }
}

struct Entries {
    columns: Columns,
    source: Source,
    row: Row,
    /// The numbers given to ids that are names.
    names: HashMap<String, i64>,
    /// The last row's clock and time.
    last_time: Option<(f64, f64)>,
}

impl Entries {
    fn open(path: &Path, renames: &[(String, String)]) -> Reading<Self> {
        let (columns, mut source) = Columns::open(path, renames)?;
        columns.check_unit(Field::Time)?;
        let others = [Field::Step, Field::Frame, Field::Time, Field::Role, Field::Id, Field::Neighbors];
        columns.select(&mut source, &[&others[..], &POSITION, &VELOCITY].concat());
        Ok(Self { columns, source, row: Row::default(), names: HashMap::new(), last_time: None })
    }

    fn whole(&self, field: Field) -> Reading<i64> {
        let number = self.columns.number(&self.row, field)?;
        as_whole(number).ok_or_else(|| self.columns.refuse(&self.row, field, "a whole number"))
    }

    fn clock(&self) -> Reading<f64> {
        match self.columns.clock() {
            Some(field @ (Field::Frame | Field::Step)) => Ok(self.whole(field)? as f64),
            _ => self.columns.clock_value(&self.row),
        }
    }

    /// Reads the whole file. Gives `None` if the rows are not in order.
    fn count_frames(mut self) -> Reading<Option<FrameCounts>> {
        self.columns.select_clock(&mut self.source);
        let mut counts = FrameCounts::default();
        while self.source.next_row(&mut self.row)? {
            if !counts.add(self.clock()?) {
                return Ok(None);
            }
        }
        Ok(Some(counts))
    }

    fn id(&mut self) -> Reading<i64> {
        let (columns, row) = (&self.columns, &self.row);
        match columns.parsed(row, Field::Id).and_then(as_whole) {
            Some(id) => Ok(id),
            None if !columns.has(Field::Id) => Ok(row.line as i64),
            None if columns.is_gap(row, Field::Id) => Err(columns.refuse(row, Field::Id, "a number or a name")),
            None => {
                let unused = MOST_WHOLE + self.names.len() as i64;
                Ok(*self.names.entry(columns.text(row, Field::Id).into_owned()).or_insert(unused))
            }
        }
    }

    fn sample(&mut self) -> Reading<Option<Sample>> {
        let (columns, row) = (&self.columns, &self.row);
        let Some(position) = columns.optional_vector(row, POSITION, MAX_COORDINATE)? else { return Ok(None) };
        let velocity = columns.optional_vector(row, VELOCITY, MAX_VELOCITY)?.filter(|_| columns.has(Field::Vx));
        let neighbors = if columns.has(Field::Neighbors) { self.whole(Field::Neighbors)? } else { 0 };
        Ok(Some(Sample {
            position: position.into(),
            velocity: velocity.map(|velocity| DVec3::from(velocity).as_vec3()),
            neighbors: u32::try_from(neighbors).map_err(|_| columns.refuse(row, Field::Neighbors, "a count"))?,
            line: row.line,
            id: self.id()?,
        }))
    }

    fn next(&mut self) -> Reading<Option<Entry>> {
        if !self.source.next_row(&mut self.row)? {
            return self.columns.check_decimal_mark().map(|()| None);
        }
        let (clock, is_boid) = (self.clock()?, self.columns.is_boid(&self.row)?);
        let step = match self.columns.clock() {
            Some(Field::Frame) if self.columns.has(Field::Step) => Some(self.whole(Field::Step)?),
            Some(Field::Frame | Field::Step) => Some(clock as i64),
            _ => None,
        };
        // A frame's rows share its time.
        let time = match self.last_time {
            Some((last_clock, time)) if last_clock == clock => Some(time),
            _ => self.columns.optional_number(&self.row, Field::Time)?,
        };
        self.last_time = time.map(|time| (clock, time));
        Ok(Some(Entry { clock, step, time, is_boid, sample: if is_boid { self.sample()? } else { None } }))
    }
}

pub(crate) struct Frames {
    pub rows: u64,
    pub count: u64,
    pub most_rows: u64,
    path: PathBuf,
    renames: Vec<(String, String)>,
    entries: Entries,
    /// All the rows, if they had to be sorted.
    held: Option<std::vec::IntoIter<Entry>>,
    /// The first row of the next frame.
    ahead: Option<Entry>,
    interval: f64,
    index: i64,
}

impl Frames {
    /// `renames` pairs a column with the file's own name for it.
    pub fn open(path: &Path, renames: &[(String, String)]) -> Result<Self> {
        Self::start(path, renames).map_err(|why| refused(path, why))
    }

    fn start(path: &Path, renames: &[(String, String)]) -> Reading<Self> {
        // A pipe can be read only once.
        let counts = if path.is_file() { Entries::open(path, renames)?.count_frames()? } else { None };
        let (mut entries, mut held) = (Entries::open(path, renames)?, None);
        let counts = match counts {
            Some(counts) => counts,
            None => {
                let mut all = std::iter::from_fn(|| entries.next().transpose()).collect::<Reading<Vec<Entry>>>()?;
                all.sort_by(|one, other| one.clock.total_cmp(&other.clock));
                let mut counts = FrameCounts::default();
                for entry in &all {
                    counts.add(entry.clock);
                }
                held = Some(all.into_iter());
                counts
            }
        };
        let mut frames = Self {
            rows: counts.rows,
            count: counts.clocks.len() as u64,
            most_rows: counts.most_rows,
            interval: counts.interval(entries.columns.clock()),
            path: path.into(),
            renames: renames.into(),
            entries,
            held,
            ahead: None,
            index: 0,
        };
        frames.ahead = frames.next_entry()?;
        Ok(frames)
    }

    pub fn has_ids(&self) -> bool {
        self.entries.columns.has(Field::Id)
    }

    /// The names among the ids that have been read so far, by the numbers that stand for them.
    pub fn id_names(&self) -> HashMap<i64, std::sync::Arc<str>> {
        self.entries.names.iter().map(|(name, id)| (*id, name.as_str().into())).collect()
    }

    pub fn has_depth(&self) -> bool {
        self.entries.columns.has(Field::Z)
    }

    pub fn has_times(&self) -> bool {
        self.entries.columns.has(Field::Time)
    }

    /// Whether only `time` tells its frames apart.
    pub fn is_timed(&self) -> bool {
        self.entries.columns.clock() == Some(Field::Time)
    }

    /// Frames per second, if a comment in the file gives them.
    pub fn frame_rate(&self) -> Option<f64> {
        self.entries.source.frame_rate()
    }

    /// If a column with another name seems to hold the ids, the `--column` option that would read it.
    pub fn likely_id_option(&self) -> Option<String> {
        // A pipe cannot be read again. Errors are dropped here, since the main reading reports them.
        let name = self.path.is_file().then(|| likely_id_column(&self.path, &self.renames))?.ok()??;
        Some(format!("--column {}", quoted(format!("id={name}"))))
    }

    pub fn has_velocities(&self) -> bool {
        self.entries.columns.has(Field::Vx)
    }

    pub fn has_neighbors(&self) -> bool {
        self.entries.columns.has(Field::Neighbors)
    }

    pub fn refuse(&self, why: String) -> crate::Error {
        refused(&self.path, why)
    }

    fn next_entry(&mut self) -> Reading<Option<Entry>> {
        match &mut self.held {
            Some(held) => Ok(held.next()),
            None => self.entries.next(),
        }
    }

    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        self.ahead.map(|first| self.frame_from(first).map_err(|why| self.refuse(why))).transpose()
    }

    fn frame_from(&mut self, first: Entry) -> Reading<Frame> {
        let (step, index) = (first.step.unwrap_or(self.index), self.index);
        let mut frame = Frame {
            step,
            time: None,
            index,
            is_close_to_next: false,
            samples: Vec::with_capacity(self.most_rows.min(1 << 24) as usize),
            rows_without_position: 0,
        };
        while let Some(entry) = self.ahead.filter(|entry| entry.clock == first.clock) {
            frame.time = frame.time.or(entry.time);
            frame.samples.extend(entry.sample);
            frame.rows_without_position += u64::from(entry.is_boid && entry.sample.is_none());
            self.ahead = self.next_entry()?;
        }
        let passed = self.ahead.map_or(0.0, |next| (next.clock - first.clock) / self.interval);
        frame.is_close_to_next = self.is_timed() && self.ahead.is_some() && passed < 0.2;
        self.index += (passed.round() as i64).clamp(1, u32::MAX.into());

        frame.samples.sort_by_key(|sample| sample.id);
        if let Some([one, other]) = frame.samples.array_windows().find(|[one, other]| one.id == other.id) {
            return Err(format!(
                "{}s {} and {} have the same id in the same frame; name the right columns with --column id=NAME and \
                 --column frame=NAME",
                self.entries.columns.row_word, one.line, other.line
            ));
        }
        if frame.samples.len() as u64 > self.most_rows {
            return Err("it changed while it was read; wait until it is whole".into());
        }
        Ok(frame)
    }
}
