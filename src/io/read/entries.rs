//! Reads a long table's rows as numbers.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Reading;
use super::columns::{Columns, Field, POSITION, VELOCITY};
use super::source::{Row, Source};
use crate::flock::{MAX_COORDINATE, MAX_VELOCITY};

/// The largest whole number that a float holds exactly. Ids that are names are numbered from here.
const FIRST_NAMED: i64 = 1 << 53;
/// Points that belong to no track are numbered from here, and so come last in a frame.
const FIRST_UNTRACKED: i64 = 1 << 60;
const POSE: [(Field, [f32; 2]); 3] =
    [(Field::Bank, [-180.0, 180.0]), (Field::Beat, [0.0, 1.0]), (Field::Effort, [0.0, 1.0])];

fn as_whole(number: f64) -> Option<i64> {
    Some(number as i64).filter(|whole| *whole as f64 == number && whole.unsigned_abs() < FIRST_NAMED as u64)
}

/// One animal in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// `Names::of_id` tells what a name's number stands for.
    pub id: i64,
    /// Its index among `Names::species`, or for a predator among `Names::bodies`.
    pub species: u32,
    pub position: DVec3,
    pub velocity: Option<Vec3>,
    /// Its bank, beat and effort. Each is NaN if the file lacks it.
    pub pose: [f32; 3],
    pub neighbors: u32,
    pub(super) line: u64,
}

impl Sample {
    /// Whether its id can be in another frame too.
    pub fn is_tracked(&self) -> bool {
        self.id < FIRST_UNTRACKED
    }
}

/// One row.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub clock: f64,
    pub step: Option<i64>,
    pub time: Option<f64>,
    pub is_boid: bool,
    pub species: u32,
    /// `None` for a gap.
    pub sample: Option<Sample>,
}

/// Gives each name a number, from 0 in the order in which they come.
#[derive(Clone, Default)]
pub(crate) struct Numbering {
    pub names: Vec<Arc<str>>,
    numbers: HashMap<Arc<str>, usize>,
}

impl Numbering {
    fn number(&mut self, name: &str) -> usize {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.names.push(name.into());
            self.numbers.insert(name.into(), self.names.len() - 1);
            self.names.len() - 1
        })
    }
}

/// The names that a file's numbers stand for. A species that is not named has an empty name.
#[derive(Clone, Default)]
pub(crate) struct Names {
    pub ids: Numbering,
    pub species: Numbering,
    pub bodies: Numbering,
}

impl Names {
    /// `None` for an id that is a number in the file too, and for a point with no track.
    pub fn of_id(&self, id: i64) -> Option<&Arc<str>> {
        self.ids.names.get(usize::try_from(id - FIRST_NAMED).ok()?)
    }
}

pub(super) struct Entries {
    pub columns: Columns,
    pub names: Names,
    source: Box<dyn Source>,
    row: Row,
    rows_read: i64,
    /// The last row's clock and time.
    last_time: Option<(f64, f64)>,
}

impl Entries {
    pub fn new((columns, mut source): (Columns, Box<dyn Source>)) -> Reading<Self> {
        columns.check_unit(Field::Time)?;
        let others = [Field::Step, Field::Frame, Field::Time, Field::Role, Field::Id, Field::Species, Field::Neighbors];
        columns.select(&mut *source, &[&others[..], &POSITION, &VELOCITY, &POSE.map(|(field, _)| field)].concat());
        Ok(Self { columns, names: Names::default(), source, row: Row::default(), rows_read: 0, last_time: None })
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

    fn id(&mut self) -> i64 {
        let (columns, row) = (&self.columns, &self.row);
        match columns.parsed(row, Field::Id).and_then(as_whole) {
            Some(id) => id,
            None if columns.is_gap(row, Field::Id) => FIRST_UNTRACKED + self.rows_read,
            None => FIRST_NAMED + self.names.ids.number(&columns.text(row, Field::Id)) as i64,
        }
    }

    fn species(&mut self, is_boid: bool) -> u32 {
        let numbering = if is_boid { &mut self.names.species } else { &mut self.names.bodies };
        if !self.columns.has(Field::Species) && !numbering.names.is_empty() {
            return 0;
        }
        numbering.number(&self.columns.text(&self.row, Field::Species)) as u32
    }

    fn sample(&mut self, species: u32) -> Reading<Option<Sample>> {
        let (columns, row) = (&self.columns, &self.row);
        let Some(position) = columns.optional_vector(row, POSITION, MAX_COORDINATE)? else { return Ok(None) };
        let velocity =
            if columns.has(Field::Vx) { columns.optional_vector(row, VELOCITY, MAX_VELOCITY)? } else { None };
        let neighbors = if columns.has(Field::Neighbors) { self.whole(Field::Neighbors)? } else { 0 };
        // Another tracker may mean something else by these names, which is no reason to refuse its file.
        let pose = POSE.map(|(field, [low, high])| {
            let number = columns.optional_number(row, field).ok().flatten().map(|number| number as f32);
            number.filter(|number| (low..=high).contains(number)).unwrap_or(f32::NAN)
        });
        Ok(Some(Sample {
            species,
            position: position.into(),
            velocity: velocity.map(|velocity| DVec3::from(velocity).as_vec3()),
            pose,
            neighbors: u32::try_from(neighbors).map_err(|_| columns.refuse(row, Field::Neighbors, "a count"))?,
            line: row.line,
            id: self.id(),
        }))
    }

    pub fn next(&mut self) -> Reading<Option<Entry>> {
        if !self.source.next_row(&mut self.row)? {
            return self.columns.check_decimal_mark().map(|()| None);
        }
        self.rows_read += 1;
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
        let species = self.species(is_boid);
        Ok(Some(Entry { clock, step, time, is_boid, species, sample: self.sample(species)? }))
    }
}
