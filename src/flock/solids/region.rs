//! The cells that a goal's picture or mesh fills.

use glam::{UVec3, Vec3};

use super::field::Field;
use crate::mesh::{Geometry, read_opaque_part};
use crate::scene::ShapeFile;

/// A mesh that is less deep than this share of its width counts as a picture of itself.
const FLAT_DEPTH: f32 = 0.02;
/// In cells of a mesh's field. It takes in the cells that the surface passes through, so an open mesh is a thin shell.
const SURFACE_REACH: f32 = 0.5;

pub(super) struct Region {
    /// Along each axis. A flat region has one layer.
    pub cells: UVec3,
    /// In cells: the width that the goal's `width` gives in meters, and the region's own depth.
    pub width: f32,
    pub depth: f32,
    /// With x changing fastest, and then y.
    is_filled: Vec<bool>,
}

impl Region {
    pub fn read(shape: &ShapeFile) -> Result<Self, String> {
        if !shape.is_image() {
            return Self::of_mesh(&Geometry::read(&shape.0)?);
        }
        let (size, is_filled) = read_opaque_part(shape)?;
        Ok(Self { cells: size.extend(1), width: size.x as f32, depth: 0.0, is_filled })
    }

    fn of_mesh(geometry: &Geometry) -> Result<Self, String> {
        let (field, [low, high]) = (Field::bake(geometry, false)?, geometry.bounds());
        let extent = (high - low) / field.cell_size;
        if extent.x < 1.0 {
            return Err("it has no width along x; turn it to face +z, and export it again".into());
        }
        let is_flat = extent.z < FLAT_DEPTH * extent.x;
        let cells = if is_flat { field.cells().with_z(1) } else { field.cells() };
        let mut region =
            Self { cells, width: extent.x, depth: if is_flat { 0.0 } else { extent.z }, is_filled: Vec::new() };
        let is_filled = |index: u32| field.at(region.middle_of(index) + 0.5 * field.cells().as_vec3()) < SURFACE_REACH;
        region.is_filled = (0..cells.element_product()).map(is_filled).collect();
        Ok(region)
    }

    pub fn is_flat(&self) -> bool {
        self.cells.z == 1
    }

    /// Places are in cells, from the middle of the region.
    fn middle_of(&self, index: u32) -> Vec3 {
        let UVec3 { x, y, .. } = self.cells;
        UVec3::new(index % x, index / x % y, index / (x * y)).as_vec3() + 0.5 - 0.5 * self.cells.as_vec3()
    }

    /// The middle of each cell that is filled.
    pub fn filled(&self) -> Vec<Vec3> {
        let indices = (0..self.cells.element_product()).filter(|index| self.is_filled[*index as usize]);
        indices.map(|index| self.middle_of(index)).collect()
    }

    fn holds(&self, place: Vec3) -> bool {
        let cell = (place + 0.5 * self.cells.as_vec3()).floor().as_ivec3().as_uvec3();
        cell.cmplt(self.cells).all()
            && self.is_filled[(cell.x + self.cells.x * (cell.y + self.cells.y * cell.z)) as usize]
    }

    /// How far one can go from a place and stay within the region, up to `most`.
    pub fn room(&self, place: Vec3, direction: Vec3, most: f32) -> f32 {
        let mut room = 0.0;
        while room < most && self.holds(place + (room + 1.0) * direction) {
            room += 1.0;
        }
        room
    }
}
