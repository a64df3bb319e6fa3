//! Writes CSV in which every number reads back to the same value.

use std::io;

use serde::{Serialize, Serializer};

use super::{Cells, Rows};
use crate::io::{Output, as_plain_cell};

pub(super) struct CsvWriter(csv::Writer<Output>);

/// A column, and the index of a row in it.
struct Cell<'a>(&'a Cells, usize);

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(cells, row) = *self;
        match cells {
            Cells::Flag(cells) => out.serialize_bool(cells[row]),
            Cells::Whole(cells) => out.serialize_i64(cells[row]),
            Cells::Single(cells) => Some(cells[row]).filter(|cell| !cell.is_nan()).serialize(out),
            Cells::Double(cells) => Some(cells[row]).filter(|cell| !cell.is_nan()).serialize(out),
            Cells::Text(cells) => out.serialize_str(&as_plain_cell(&cells[row])),
        }
    }
}

/// Keeps the kind of the system's error, so that callers can recognize a closed pipe.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

impl CsvWriter {
    pub fn new(output: Output, layout: &Rows<'_>) -> io::Result<Self> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).buffer_capacity(1 << 16).from_writer(output);
        writer.write_record(layout.iter().map(|(name, _)| name)).map_err(cause)?;
        Ok(Self(writer))
    }

    pub fn write(&mut self, columns: Vec<Cells>) -> io::Result<()> {
        let mut cells: Vec<Cell<'_>> = columns.iter().map(|column| Cell(column, 0)).collect();
        for _ in 0..columns[0].len() {
            self.0.serialize(&cells).map_err(cause)?;
            cells.iter_mut().for_each(|Cell(_, row)| *row += 1);
        }
        Ok(())
    }

    pub fn close(self) -> io::Result<Output> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
