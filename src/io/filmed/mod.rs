//! What is done with a track file once it is read: it is measured, reported on, or played.

#[cfg(not(target_family = "wasm"))]
mod analysis;
mod default_look;
#[cfg(not(target_family = "wasm"))]
mod figures;
#[cfg(not(target_family = "wasm"))]
mod film;
#[cfg(not(target_family = "wasm"))]
mod library;
mod opened;
#[cfg(not(target_family = "wasm"))]
mod page;
mod playing;
#[cfg(not(target_family = "wasm"))]
mod plots;
mod recorder;
#[cfg(not(target_family = "wasm"))]
mod study;
#[cfg(not(target_family = "wasm"))]
mod summary;
#[cfg(not(target_family = "wasm"))]
mod turns;

#[cfg(not(target_family = "wasm"))]
pub(crate) use analysis::Analysis;
#[cfg(not(target_family = "wasm"))]
pub use library::{Report, analyze, read_tracks};
pub(crate) use opened::OpenedTracks;
pub(crate) use playing::{Purpose, open_playback};
#[cfg(not(target_family = "wasm"))]
pub(crate) use study::Study;
