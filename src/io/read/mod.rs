//! Reads track files, simulated or filmed, and the scene that any output records.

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

use ::csv::StringRecord;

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

/// The error is a message that does not yet name the file. `refused` adds the name.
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
            // Accept `Flow X` and the like. If they were ignored, `--init` would add the flow to velocities that
            // already include it.
            spelled @ ("flowx" | "flowy" | "flowz") => spelled.replace("flow", "flow_"),
            _ => tidy(name),
        };
        Self { name, unit: tidy(unit.trim_end().trim_end_matches([')', ']'])) }
    }
}

fn has_all(headings: &[Heading], needed: &[String]) -> bool {
    needed.iter().all(|name| headings.iter().any(|heading| heading.name == *name))
}

#[derive(Default)]
struct Row {
    /// Its first line in a CSV file, or its number in a Parquet file. Both count from 1.
    line: u64,
    /// From Parquet, only the cells up to the last that holds text.
    cells: StringRecord,
    /// Parquet's cells that are stored as numbers, with NaN for the others. CSV leaves this empty.
    numbers: Vec<f64>,
}

impl Row {
    /// Gives empty text if the row ends before this cell.
    #[inline]
    fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default()
    }

    /// A copy to keep. Cloning a `StringRecord` would copy its whole buffer, which fits the longest row so far.
    fn compact_copy(&self) -> Self {
        let mut cells = StringRecord::with_capacity(self.cells.as_slice().len(), self.cells.len());
        cells.extend(&self.cells);
        Self { line: self.line, cells, numbers: self.numbers.clone() }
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

    /// Frames per second, which files from PeTrack or the Jülich archive give in a comment.
    fn frame_rate(&self) -> Option<f64> {
        match self {
            Self::Csv(csv) => csv.frame_rate,
            Self::Parquet(_) => None,
        }
    }

    /// Says which columns will be asked for. The cells of the others may be left empty.
    fn select(&mut self, columns: impl Iterator<Item = usize>) {
        if let Self::Parquet(parquet) = self {
            parquet.select(columns);
        }
    }

    /// Reads the next row into `row`. Returns whether there was one.
    fn next_row(&mut self, row: &mut Row) -> Reading<bool> {
        match self {
            Self::Csv(csv) => csv.next_row(row),
            Self::Parquet(parquet) => parquet.next_row(row),
        }
    }
}
