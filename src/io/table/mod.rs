//! Writes a table as CSV or Parquet, some rows at a time.

mod csv;
mod parquet;
pub(crate) mod rows;

use std::sync::Arc;

use self::csv::CsvWriter;
use self::parquet::ParquetWriter;
use super::{Output, Provenance, Target};
use crate::error::Result;

pub(crate) const TABLE_FORMATS: [&str; 2] = ["csv", "parquet"];

/// The cells of one column. A float that is NaN is an empty cell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cells {
    /// True or false.
    Flag(Vec<bool>),
    /// Whole numbers.
    Whole(Vec<i64>),
    /// Floats of 32 bits.
    Single(Vec<f32>),
    /// Floats of 64 bits.
    Double(Vec<f64>),
    /// Text.
    Text(Vec<Arc<str>>),
}

/// Does the same to the vector of any kind of cells.
macro_rules! with_cells {
    ($cells:expr, $vector:ident => $work:expr) => {
        match $cells {
            Cells::Flag($vector) => $work,
            Cells::Whole($vector) => $work,
            Cells::Single($vector) => $work,
            Cells::Double($vector) => $work,
            Cells::Text($vector) => $work,
        }
    };
}

impl Cells {
    pub(super) fn len(&self) -> usize {
        with_cells!(self, cells => cells.len())
    }

    fn clear(&mut self) {
        with_cells!(self, cells => cells.clear());
    }

    pub(super) fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Flag(cells), Self::Flag(more)) => cells.extend(more),
            (Self::Whole(cells), Self::Whole(more)) => cells.extend(more),
            (Self::Single(cells), Self::Single(more)) => cells.extend(more),
            (Self::Double(cells), Self::Double(more)) => cells.extend(more),
            (Self::Text(cells), Self::Text(more)) => cells.extend(more),
            _ => unreachable!("a column keeps its kind"),
        }
    }

    /// One of the cells, `times` times.
    pub(crate) fn repeated(&self, index: usize, times: usize) -> Self {
        match self {
            Self::Flag(cells) => Self::Flag(vec![cells[index]; times]),
            Self::Whole(cells) => Self::Whole(vec![cells[index]; times]),
            Self::Single(cells) => Self::Single(vec![cells[index]; times]),
            Self::Double(cells) => Self::Double(vec![cells[index]; times]),
            Self::Text(cells) => Self::Text(vec![Arc::clone(&cells[index]); times]),
        }
    }
}

/// Named columns of one length. There is at least one.
pub(crate) type Rows<'a> = Vec<(&'a str, Cells)>;

enum Writer {
    Csv(Box<CsvWriter>),
    Parquet(Box<ParquetWriter>),
}

pub(crate) struct Table {
    writer: Writer,
    target: Target,
}

impl Table {
    /// `layout` has the columns that all rows will have, and no rows.
    pub fn create(target: &Target, layout: Rows<'_>, provenance: Option<&Provenance>) -> Result<Self> {
        let mut output = Output::create(target)?;
        let writer = if target.is_in("parquet") {
            ParquetWriter::new(output, layout, provenance).map(|writer| Writer::Parquet(writer.into()))
        } else {
            provenance.map_or(Ok(()), |provenance| output.record_beside(provenance))?;
            CsvWriter::new(output, &layout).map(|writer| Writer::Csv(writer.into()))
        };
        Ok(Self { writer: writer.map_err(|error| target.failed(error))?, target: target.clone() })
    }

    pub fn write(&mut self, rows: Rows<'_>) -> Result<()> {
        let cells = rows.into_iter().map(|(_, cells)| cells).collect();
        let written = match &mut self.writer {
            Writer::Csv(writer) => writer.write(cells),
            Writer::Parquet(writer) => writer.write(cells),
        };
        written.map_err(|error| self.target.failed(error))
    }

    pub fn finish(self) -> Result<()> {
        self.close()?.finish()
    }

    /// Writes the end of the file. It does not replace its target until `Output::finish` is called.
    pub fn close(self) -> Result<Output> {
        let output = match self.writer {
            Writer::Csv(writer) => writer.close(),
            Writer::Parquet(writer) => writer.close(),
        };
        output.map_err(|error| self.target.failed(error))
    }
}
