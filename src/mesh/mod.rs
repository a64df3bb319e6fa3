//! Triangle meshes, for animals' bodies and for obstacles, and the files that they are read from.

#[cfg(feature = "formats")]
pub(crate) mod body;
mod geometry;
#[cfg(feature = "formats")]
pub(crate) mod glb;
#[cfg(feature = "formats")]
mod read;
#[cfg(feature = "formats")]
pub(crate) mod texture;

pub(crate) use geometry::{Corner, Geometry, mesh_error};
