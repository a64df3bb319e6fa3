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
pub(crate) mod picture;
#[cfg(feature = "formats")]
mod read;
mod terrain;
#[cfg(feature = "formats")]
pub(crate) mod texture;

pub(crate) use geometry::{Corner, Geometry, mesh_error};
#[cfg(feature = "formats")]
pub(crate) use picture::read_opaque_part;
pub(crate) use terrain::Terrain;

#[cfg(not(feature = "formats"))]
pub(crate) fn read_opaque_part(_: &crate::scene::ShapeFile) -> Result<(glam::UVec2, Vec<bool>), String> {
    Err("this build cannot read images; turn on the Cargo feature `formats`".into())
}
