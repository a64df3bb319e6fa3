//! Files in and out.

mod output;
mod read_tracks;
mod recorder;
mod still;
mod table;
mod video;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use output::{Output, Target};
pub(crate) use read_tracks::{COLUMNS, read_boids};
pub(crate) use recorder::{Record, Recorder};
pub(crate) use still::write_png;
pub(crate) use video::{CODECS, Clip, Codec, Video};

/// A text file as UTF-8, whether it was saved as that or, with a byte-order mark, as UTF-16.
pub(crate) fn open_text(path: &Path) -> std::io::Result<impl Read + use<>> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(File::open(path)?))
}

/// Text as a spreadsheet will show it rather than run it.
fn as_plain_cell(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}
