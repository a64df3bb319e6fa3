//! Triangle meshes, for animals' bodies, obstacles and the ground, and the files that they are read from.

#[cfg(feature = "formats")]
pub(crate) mod body;
mod cave;
mod geometry;
#[cfg(feature = "formats")]
pub(crate) mod glb;
mod height_map;
mod noise;
#[cfg(feature = "formats")]
mod read;
mod terrain;
#[cfg(feature = "formats")]
pub(crate) mod texture;

pub(crate) use geometry::{Corner, Geometry, mesh_error};
pub(crate) use terrain::Terrain;
