//! One attribute's values over time.
//!
//! A USD text file lists all values of one attribute together, so they are kept in a temporary file until the run ends.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

/// Written as `(1, 2, 3)`.
pub(super) struct Tuple<const N: usize>(pub [f32; N]);

impl<const N: usize> Display for Tuple<N> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(index, part)| write!(out, "{}{part}", if index == 0 { "(" } else { ", " }))?;
        out.write_str(")")
    }
}

/// Written as `[1, 2, 3]`.
pub(super) struct List<I>(pub I);

impl<I: Iterator<Item: Display> + Clone> Display for List<I> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("[")?;
        self.0
            .clone()
            .enumerate()
            .try_for_each(|(index, item)| write!(out, "{}{item}", if index == 0 { "" } else { ", " }))?;
        out.write_str("]")
    }
}

pub(super) struct Samples {
    /// Its type and its name, such as `int64[] ids`.
    attribute: &'static str,
    file: BufWriter<File>,
    is_empty: bool,
}

impl Samples {
    /// The temporary files go in `folder`, and together take as much space as the output.
    pub fn new(folder: &Path, attribute: &'static str) -> io::Result<Self> {
        Ok(Self { attribute, file: BufWriter::with_capacity(1 << 15, tempfile::tempfile_in(folder)?), is_empty: true })
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub fn add(&mut self, time_code: f64, value: impl Display) -> io::Result<()> {
        self.is_empty = false;
        writeln!(self.file, "            {time_code}: {value},")
    }

    pub fn copy_to(self, out: &mut impl Write) -> io::Result<()> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        writeln!(out, "        {}.timeSamples = {{", self.attribute)?;
        io::copy(&mut file, out)?;
        writeln!(out, "        }}")
    }
}
