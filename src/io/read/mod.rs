//! Reads track files, simulated or filmed, and the scene that any output records.
//!
//! A file's layout (`layouts/`) turns it into a long table, with a row for each animal in each frame. `Columns` reads
//! that table's cells in meters and seconds, `Frames` gathers its rows, and `Tracker` follows each animal through those.

mod about;
mod columns;
mod counts;
mod csv;
mod dates;
mod entries;
mod file;
mod frames;
mod hdf5;
mod ids;
mod layouts;
mod logical;
mod npy;
mod numbering;
mod options;
mod pages;
mod parquet;
mod pickle;
mod scene;
mod source;
mod start;
mod survey;
mod tracker;
mod units;
mod zeros;

pub(crate) use about::{About, Unit, listed, shown};
pub(crate) use columns::COLUMNS;
pub(crate) use entries::Sample;
pub(crate) use file::{TRACK_EXTENSIONS, TrackFile};
pub(crate) use frames::{Frame, Frames};
pub(crate) use numbering::IdNumbers;
pub(crate) use options::LAYOUTS;
pub use options::TrackOptions;
pub(crate) use scene::{recorded_frame, recorded_scene, scene_of_tracks};
pub(crate) use start::{UNNAMED_SPECIES, read_boids};
pub(crate) use tracker::{Gaps, Tracker};

/// The error is a message that does not yet name the file. `TrackFile::refuse` adds the name.
type Reading<T> = Result<T, String>;
