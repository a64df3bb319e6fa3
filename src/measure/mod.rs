//! Measures a flock on the GPU. Nothing here changes the flock.

mod groups;
mod inspector;
mod meter;

pub(crate) use groups::GroupNames;
pub(crate) use inspector::{Inspection, Inspector};
pub(crate) use meter::{Measures, Meter, PendingMeasures};
