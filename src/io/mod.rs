//! Files in and out.

mod journal;
mod output;
mod ply;
mod provenance;
mod read;
mod recorder;
mod schedule;
mod still;
mod table;
mod usd;
mod video;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use journal::Journal;
pub(crate) use output::{FRAME_NUMBER, Output, Target};
use provenance::beside;
pub(crate) use provenance::{Provenance, quoted, quoted_path, recorded_scene};
pub(crate) use read::{COLUMNS, Frame, Frames, Sample, read_boids};
pub(crate) use recorder::{Recorder, Take, Targets};
pub(crate) use schedule::{Moment, Pace, Schedule};
pub(crate) use still::write_png;
pub(crate) use table::{Cells, Rows, TABLE_FORMATS, Table, rows};
pub(crate) use video::{CODECS, Clip, Codec, Video};

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A text file as UTF-8, whether it was saved as that or, with a byte-order mark, as UTF-16.
pub(crate) fn open_text(path: &Path) -> std::io::Result<impl Read + use<>> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(File::open(path)?))
}

/// Text as a spreadsheet will show it rather than run it.
fn as_plain_cell(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text.into() }
}
