//! Reads and writes files.

mod beside;
mod checkpoint;
mod claim;
mod data_frame;
mod filmed;
mod journal;
#[cfg(not(target_family = "wasm"))]
mod openexr;
mod output;
mod partial;
mod partial_name;
mod pictures;
mod ply;
mod provenance;
mod quote;
pub(crate) mod read;
mod recorder;
mod schedule;
mod sequence;
mod still;
mod table;
mod usd;
mod video;

use std::borrow::Cow;
use std::path::Path;

pub(crate) use checkpoint::EXTENSION as CHECKPOINT_EXTENSION;
pub(crate) use claim::Claim;
pub use data_frame::DataFrame;
#[cfg(not(target_family = "wasm"))]
pub(crate) use filmed::{Analysis, Study};
pub(crate) use filmed::{OpenedTracks, Purpose, open_playback};
#[cfg(not(target_family = "wasm"))]
pub use filmed::{Report, analyze, read_tracks};
pub(crate) use journal::Journal;
#[cfg(not(target_family = "wasm"))]
pub(crate) use openexr::write_exr;
pub(crate) use output::{FRAME_NUMBER, Output, Target, is_numbered};
pub(crate) use partial::remove_partials;
pub use pictures::{Image, Renderer};
pub(crate) use provenance::Provenance;
pub(crate) use quote::{quoted, quoted_path};
pub use read::TrackOptions;
pub(crate) use read::{COLUMNS, TrackFile, read_boids, recorded_scene};
pub(crate) use recorder::{Recorder, State, Take, Targets};
pub(crate) use schedule::{Moment, Pace, Schedule};
pub(crate) use sequence::OldFrames;
#[cfg(target_family = "wasm")]
pub(crate) use still::encode_png;
pub(crate) use still::{in_16_bits, write_png};
pub use table::Cells;
pub(crate) use table::{Rows, TABLE_FORMATS, Table, rows};
pub(crate) use usd::USD_FORMATS;
pub(crate) use video::{CODECS, Clip, Codec, MP4, Video};

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(crate) fn is_checkpoint(path: &Path) -> bool {
    has_extension(path, CHECKPOINT_EXTENSION)
}

/// Puts `'` before text that a spreadsheet would run as a formula.
fn as_plain_cell(text: &str) -> Cow<'_, str> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text.into() }
}
