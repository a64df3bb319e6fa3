//! The neighbor search, for anyone's points.
//!
//! The points have 64 bits and the GPU has 32. So the GPU lists a few more than are wanted, and the CPU measures those
//! again in 64 bits. Where rounding could still have hidden a neighbor, a k-d tree on the CPU decides.

mod cloud;
mod kd_tree;
mod nearest;
mod pairs;

pub(crate) use kd_tree::KdTree;
pub use nearest::{Nearest, nearest_neighbors};
pub use pairs::{Pairs, pairs_within};
