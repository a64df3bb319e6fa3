//! Reads track files, simulated or filmed, and the scene that any output records.

mod codecs;
mod columns;
mod csv;
mod dates;
mod frames;
mod ids;
mod logical;
mod pages;
mod parquet;
mod scene;
mod start;
mod tracker;

use std::path::Path;

pub(crate) use columns::COLUMNS;
pub(crate) use frames::{Frame, Frames, Sample};
pub(crate) use scene::{recorded_frame, recorded_scene};
pub(crate) use start::read_boids;
pub(crate) use tracker::{Gaps, Tracker};

use self::csv::Csv;
use self::parquet::Parquet;
use super::has_extension;
use crate::error::Error;
use crate::text::decoded;

type Reading<T> = Result<T, String>;

fn refused(path: &Path, why: String) -> Error {
    Error::file(format!("{}: {why}", path.display()))
}

/// A header's cell: `X (mm)` has the name `x` and the unit `mm`.
#[derive(Clone)]
struct Heading {
    name: String,
    unit: String,
}

impl Heading {
    fn new(cell: &str) -> Self {
        // NumPy and others write the header as a comment.
        let cell = cell.trim_start().strip_prefix('#').unwrap_or(cell);
        let (name, unit) = cell.split_once(['(', '[']).unwrap_or((cell, ""));
        let tidy = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let name = match tidy(name).replace([' ', '-', '.'], "").as_str() {
            // If these were missed, the flow would count twice.
            spelled @ ("flowx" | "flowy" | "flowz") => spelled.replace("flow", "flow_"),
            _ => tidy(name),
        };
        Self { name, unit: tidy(unit.trim_end().trim_end_matches([')', ']'])) }
    }
}

fn has_all(headings: &[Heading], needed: &[String]) -> bool {
    needed.iter().all(|name| headings.iter().any(|heading| heading.name == *name))
}

#[derive(Clone, Default)]
struct Row {
    /// Or in Parquet its number, from 1.
    line: u64,
    /// The cells, each with one byte after it, and where those bytes are.
    text: String,
    ends: Vec<usize>,
    /// Only from Parquet: NaN where the cell is text, or empty.
    numbers: Vec<f64>,
}

impl Row {
    /// Empty past the last.
    #[inline]
    fn cell(&self, index: usize) -> &str {
        let start = || index.checked_sub(1).map_or(0, |before| self.ends[before] + 1);
        self.ends.get(index).map_or("", |end| &self.text[start()..*end])
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.cell(index))
    }
}

enum Source {
    Csv(Box<Csv>),
    Parquet(Box<Parquet>),
}

impl Source {
    /// Its header must have the `needed` names.
    fn open(path: &Path, needed: &[String]) -> Reading<Self> {
        Ok(if has_extension(path, "parquet") {
            Self::Parquet(Parquet::open(path, needed)?.into())
        } else {
            Self::Csv(Csv::open(decoded(std::fs::File::open(path).map_err(|error| error.to_string())?), needed)?.into())
        })
    }

    fn headings(&self) -> &[Heading] {
        match self {
            Self::Csv(csv) => &csv.headings,
            Self::Parquet(parquet) => &parquet.headings,
        }
    }

    /// That of a file from PeTrack or the Jülich archive, which give it in a comment.
    fn frame_rate(&self) -> Option<f64> {
        match self {
            Self::Csv(csv) => csv.frame_rate,
            Self::Parquet(_) => None,
        }
    }

    /// Says which columns will be looked at. Others may come empty.
    fn select(&mut self, columns: impl Iterator<Item = usize>) {
        if let Self::Parquet(parquet) = self {
            parquet.select(columns);
        }
    }

    /// Returns whether there was another.
    fn next_row(&mut self, row: &mut Row) -> Reading<bool> {
        match self {
            Self::Csv(csv) => csv.next_row(row),
            Self::Parquet(parquet) => parquet.next_row(row),
        }
    }
}
