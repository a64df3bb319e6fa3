//! An obstacle's triangles.

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec2, Vec3};

use super::cave;
use crate::error::{Error, Result};
use crate::scene::{ModelFile, Obstacle, Shape};

/// The sides of a round shape.
const SIDES: u32 = 64;

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Corner {
    pub position: Vec3,
    /// 0 where the faces are flat.
    pub normal: Vec3,
    /// In linear RGB.
    pub color: Vec3,
}

#[derive(Default)]
pub(crate) struct Geometry {
    pub corners: Vec<Corner>,
    pub triangles: Vec<[u32; 3]>,
}

pub(crate) fn mesh_error(file: &ModelFile, why: &str) -> Error {
    Error::file(format!("{}: {why}", file.path.display()))
}

impl Corner {
    /// The color of whatever has none of its own.
    pub const STONE: Vec3 = Vec3::new(0.42, 0.38, 0.33);

    pub fn at(position: Vec3) -> Self {
        Self { position, normal: Vec3::ZERO, color: Self::STONE }
    }
}

impl Geometry {
    /// A mesh is as its file has it. Any other shape reaches from -1 to 1 along each axis.
    pub fn of(obstacle: &Obstacle) -> Result<Self> {
        let mut geometry = Self::default();
        match (obstacle.shape, &obstacle.mesh) {
            (_, Some(file)) if file.is_cave() => geometry.add_grid(cave::CELLS, |node| {
                let (position, color) = cave::point_at(node);
                Corner { color, ..Corner::at(position) }
            }),
            (_, Some(file)) => return Self::read(file).map_err(|why| mesh_error(file, &why)),
            (Shape::Ball, _) => {
                let meridian =
                    (0..=SIDES / 2).map(|ring| Vec2::from((2.0 * PI * ring as f32 / SIDES as f32).sin_cos()));
                geometry.revolve(&meridian.map(|point| [point; 2]).collect::<Vec<_>>());
            }
            (Shape::Cylinder, _) => {
                geometry.revolve(&[[Vec2::ONE, Vec2::X], [Vec2::new(1.0, -1.0), Vec2::X]]);
                for end in [Vec2::Y, -Vec2::Y] {
                    geometry.revolve(&[[end, end], [end + Vec2::X, end]]);
                }
            }
            _ => {
                let corner = |bits: u32| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
                geometry.corners = (0..8).map(corner).map(Corner::at).collect();
                let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
                geometry.triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
            }
        }
        Ok(geometry)
    }

    #[cfg(not(feature = "formats"))]
    pub(crate) fn read(_: &ModelFile) -> std::result::Result<Self, String> {
        Err("this build cannot read meshes; turn on the Cargo feature `formats`".into())
    }

    /// Turns an outline about the y axis. Each of its points is a distance from the axis and a height, with its normal.
    fn revolve(&mut self, outline: &[[Vec2; 2]]) {
        let first = self.corners.len() as u32;
        for (point, side) in outline.iter().flat_map(|point| (0..SIDES).map(move |side| (point, side))) {
            let round = Vec2::from_angle(TAU * side as f32 / SIDES as f32);
            let [position, normal] = point.map(|flat| Vec3::new(flat.x * round.x, flat.y, flat.x * round.y));
            self.corners.push(Corner { normal, ..Corner::at(position) });
        }
        for (ring, side) in (0..outline.len() as u32 - 1).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
            let at = |down: u32, along: u32| first + (ring + down) * SIDES + (side + along) % SIDES;
            self.triangles.extend([[at(0, 0), at(1, 0), at(0, 1)], [at(0, 1), at(1, 0), at(1, 1)]]);
        }
    }

    /// Adds a sheet of so many cells along each side, given the corner at each node.
    pub(super) fn add_grid(&mut self, cells: UVec2, corner_at: impl Fn(UVec2) -> Corner) {
        let first = self.corners.len() as u32;
        let every = |counts: UVec2| (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| UVec2::new(x, y)));
        self.corners.extend(every(cells + 1).map(corner_at));
        for cell in every(cells) {
            let at = |x: u32, y: u32| first + cell.x + x + (cells.x + 1) * (cell.y + y);
            self.triangles.extend([[at(0, 0), at(0, 1), at(1, 0)], [at(1, 0), at(0, 1), at(1, 1)]]);
        }
    }

    pub fn points(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.corners[corner as usize].position)
    }

    /// The least and the greatest corner of the box that holds it.
    pub fn bounds(&self) -> [Vec3; 2] {
        let points = || self.triangles.iter().flat_map(|triangle| self.points(*triangle));
        [points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max)]
    }

    /// Winds each triangle so that its front is on the side where `room` is greater, whichever way its file had it.
    pub(crate) fn face_toward(&mut self, room: impl Fn(Vec3) -> f32) {
        let [low, high] = self.bounds();
        let step = 0.02 * (high - low).element_product().cbrt();
        for index in 0..self.triangles.len() {
            let [a, b, c] = self.points(self.triangles[index]);
            let (middle, front) = ((a + b + c) / 3.0, step * (b - a).cross(c - a).normalize_or_zero());
            if room(middle + front) < room(middle - front) {
                self.triangles[index].swap(1, 2);
            }
        }
    }
}
