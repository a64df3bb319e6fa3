//! Reads a track file frame by frame. One that is in order is read twice and never held; any other is held and sorted.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};

use super::columns::{Columns, Field, POSITION, VELOCITY};
use super::ids::likely_id_column;
use super::{Reading, Row, Source, refused};
use crate::error::Result;
use crate::io::quoted;
use crate::sim::{MAX_COORDINATE, MAX_VELOCITY};

/// The largest whole number that a float holds exactly. Ids that are names are numbered from here.
const MOST_WHOLE: i64 = 1 << 53;

fn as_whole(number: f64) -> Option<i64> {
    Some(number as i64).filter(|whole| *whole as f64 == number && whole.unsigned_abs() < MOST_WHOLE as u64)
}

/// One animal in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// In a file with no ids, its line.
    pub id: i64,
    pub position: DVec3,
    pub velocity: Option<Vec3>,
    pub neighbors: u32,
    line: u64,
}

pub(crate) struct Frame {
    /// Its `step` or else its `frame`, or with neither its `slot`.
    pub step: i64,
    pub time: Option<f64>,
    /// Frames since the first, with those that the file skips.
    pub slot: i64,
    /// Whether it is told from the next by a time that is only a sliver of the usual interval later.
    pub is_fleeting: bool,
    /// The boids that have a position, in order of id.
    pub samples: Vec<Sample>,
    /// Rows of boids that have none.
    pub unplaced: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    clock: f64,
    step: Option<i64>,
    time: Option<f64>,
    is_boid: bool,
    sample: Option<Sample>,
}

/// What the clock's column tells.
#[derive(Default)]
struct Outline {
    rows: u64,
    /// Each frame's clock, and the rows of the last and of the fullest.
    clocks: Vec<f64>,
    last_rows: u64,
    most_rows: u64,
}

impl Outline {
    /// Returns whether the row is in order.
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

    /// From one frame to the next, where none is skipped.
    fn interval(&self, clock: Option<Field>) -> f64 {
        let mut intervals: Vec<f64> = self.clocks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        // A run writes its last step even if that comes early.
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
    names: HashMap<String, i64>,
    /// The last row's clock and time.
    timed: Option<(f64, f64)>,
}

impl Entries {
    fn open(path: &Path, renames: &[(String, String)]) -> Reading<Self> {
        let (columns, mut source) = Columns::open(path, renames)?;
        columns.check_unit(Field::Time)?;
        let others = [Field::Step, Field::Frame, Field::Time, Field::Role, Field::Id, Field::Neighbors];
        columns.select(&mut source, &[&others[..], &POSITION, &VELOCITY].concat());
        Ok(Self { columns, source, row: Row::default(), names: HashMap::new(), timed: None })
    }

    fn whole(&self, field: Field) -> Reading<i64> {
        let number = self.columns.number(&self.row, field)?;
        as_whole(number).ok_or_else(|| self.columns.refuse(&self.row, field, "a whole number"))
    }

    fn clock(&self) -> Reading<f64> {
        match self.columns.clock() {
            Some(field @ (Field::Frame | Field::Step)) => Ok(self.whole(field)? as f64),
            _ => self.columns.moment(&self.row),
        }
    }

    /// `None` if the rows are not in order.
    fn outline(mut self) -> Reading<Option<Outline>> {
        self.columns.select_clock(&mut self.source);
        let mut outline = Outline::default();
        while self.source.next_row(&mut self.row)? {
            if !outline.add(self.clock()?) {
                return Ok(None);
            }
        }
        Ok(Some(outline))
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
        let Some(position) = columns.vector_if_seen(row, POSITION, MAX_COORDINATE)? else { return Ok(None) };
        let velocity = columns.vector_if_seen(row, VELOCITY, MAX_VELOCITY)?.filter(|_| columns.has(Field::Vx));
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
        let time = match self.timed {
            Some((timed, time)) if timed == clock => Some(time),
            _ => self.columns.number_if_seen(&self.row, Field::Time)?,
        };
        self.timed = time.map(|time| (clock, time));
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
    held: Option<std::vec::IntoIter<Entry>>,
    /// The first row of the next frame.
    ahead: Option<Entry>,
    interval: f64,
    slot: i64,
}

impl Frames {
    /// `renames` pairs a column with the file's own name for it.
    pub fn open(path: &Path, renames: &[(String, String)]) -> Result<Self> {
        Self::start(path, renames).map_err(|why| refused(path, why))
    }

    fn start(path: &Path, renames: &[(String, String)]) -> Reading<Self> {
        // A pipe can be read only once.
        let outline = if path.is_file() { Entries::open(path, renames)?.outline()? } else { None };
        let (mut entries, mut held) = (Entries::open(path, renames)?, None);
        let outline = match outline {
            Some(outline) => outline,
            None => {
                let mut all = std::iter::from_fn(|| entries.next().transpose()).collect::<Reading<Vec<Entry>>>()?;
                all.sort_by(|one, other| one.clock.total_cmp(&other.clock));
                let mut outline = Outline::default();
                all.iter().for_each(|entry| _ = outline.add(entry.clock));
                held = Some(all.into_iter());
                outline
            }
        };
        let mut frames = Self {
            rows: outline.rows,
            count: outline.clocks.len() as u64,
            most_rows: outline.most_rows,
            interval: outline.interval(entries.columns.clock()),
            path: path.into(),
            renames: renames.into(),
            entries,
            held,
            ahead: None,
            slot: 0,
        };
        frames.ahead = frames.next_entry()?;
        Ok(frames)
    }

    pub fn has_ids(&self) -> bool {
        self.entries.columns.has(Field::Id)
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

    /// If a comment gives it.
    pub fn frame_rate(&self) -> Option<f64> {
        self.entries.source.frame_rate()
    }

    /// The option that would read another of its columns as the ids, if one seems to be them.
    pub fn likely_id_option(&self) -> Option<String> {
        // A pipe cannot be read again, and what is wrong with a file shows in the reading proper.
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
        let (step, slot) = (first.step.unwrap_or(self.slot), self.slot);
        let mut frame = Frame {
            step,
            time: None,
            slot,
            is_fleeting: false,
            samples: Vec::with_capacity(self.most_rows.min(1 << 24) as usize),
            unplaced: 0,
        };
        while let Some(entry) = self.ahead.filter(|entry| entry.clock == first.clock) {
            frame.time = frame.time.or(entry.time);
            frame.samples.extend(entry.sample);
            frame.unplaced += u64::from(entry.is_boid && entry.sample.is_none());
            self.ahead = self.next_entry()?;
        }
        let passed = self.ahead.map_or(0.0, |next| (next.clock - first.clock) / self.interval);
        frame.is_fleeting = self.is_timed() && self.ahead.is_some() && passed < 0.2;
        self.slot += (passed.round() as i64).clamp(1, u32::MAX.into());

        frame.samples.sort_by_key(|sample| sample.id);
        if let Some([one, other]) = frame.samples.array_windows().find(|[one, other]| one.id == other.id) {
            return Err(format!(
                "{}s {} and {} have the same id in the same frame; name the right columns with --column id=NAME and \
                 --column frame=NAME",
                self.entries.columns.line, one.line, other.line
            ));
        }
        if frame.samples.len() as u64 > self.most_rows {
            return Err("it changed while it was read; wait until it is whole".into());
        }
        Ok(frame)
    }
}
