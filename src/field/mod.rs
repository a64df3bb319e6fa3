//! The figures by which field studies describe a group: its shape and spacing, where the nearest neighbor is, how far
//! velocities are correlated, how fast neighbors change, how turns spread, and who leads.
//!
//! They are taken on the CPU from positions and velocities alone, and so suit filmed and simulated animals alike.
//! `stormo analyze --report` takes them from a file. A figure that some animals cannot give is NaN or `None`.

mod correlation;
mod exchange;
mod finder;
mod individual;
mod leaders;
mod measures;
mod paths;
mod shape;
mod snapshot;
mod statistics;
mod turns;

pub use correlation::Correlation;
pub use exchange::share_of_nearest_kept;
pub use individual::{Individual, Space};
pub use leaders::{Lead, Leadership};
pub(crate) use measures::measure;
pub use paths::Paths;
pub use shape::Shape;
pub use snapshot::Snapshot;
pub use statistics::{mean, variation};
pub use turns::{Turn, TurnSearch};
