//! Tubes through elliptical rings, which make the parts of a mammal, and the legs of a bird.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::shapes::{Form, from_nose, spline};
use crate::mesh::body::{Mesh, Vertex};

/// How far out from the middle, how high and how far back from the nose its center is; its half-width; and its
/// half-depth.
pub type Ring = [f32; 5];

/// How the rings of a tube lie.
#[derive(Clone, Copy)]
pub enum Rings {
    /// Along a tube that goes backward, such as a trunk.
    Upright,
    /// Along one that goes down, such as a leg.
    Level,
    /// Square to one that bends, but never goes straight sideways.
    Bent,
    /// Square to one that bends sideways, such as a horn. Their width is then from front to back.
    Sideways,
}

impl Mesh {
    /// Adds a tube through the rings. `look` takes a point, as (out, height, back), and the way that it faces. The
    /// pattern lies along the body, and so runs on from one tube to the next.
    pub(super) fn loft(
        &mut self,
        rings: &[Ring],
        lie: Rings,
        [subdivisions, sides]: [usize; 2],
        look: impl Fn(Vec3, Vec3) -> Vertex,
    ) {
        let centers: Vec<Vec3> = rings.iter().map(|ring| from_nose([ring[0], ring[1], ring[2]])).collect();
        let radii: Vec<Vec2> = rings.iter().map(|ring| Vec2::new(ring[3], ring[4])).collect();
        let (centers, radii) = (spline(&centers, subdivisions), spline(&radii, subdivisions));
        let (first, last) = (self.vertices.len(), centers.len() - 1);
        self.surface(centers.len(), sides, Form::Tube, |row, side| {
            let tangent = (centers[(row + 1).min(last)] - centers[row.saturating_sub(1)]).normalize_or(Vec3::NEG_Z);
            let (along, wide) = match lie {
                Rings::Upright => (Vec3::NEG_Z, Vec3::X),
                Rings::Level => (Vec3::NEG_Y, Vec3::X),
                Rings::Bent => (tangent, Vec3::X.reject_from(tangent).normalize()),
                Rings::Sideways => (tangent, Vec3::Z.reject_from(tangent).normalize()),
            };
            let offset = radii[row].max(Vec2::ZERO) * Vec2::from((-TAU * side as f32 / sides as f32).sin_cos());
            Vertex { position: centers[row] + offset.x * wide + offset.y * wide.cross(along), ..Vertex::default() }
        });
        for vertex in &mut self.vertices[first..] {
            let Vertex { position, normal, .. } = *vertex;
            let point = Vec3::new(position.x.abs(), position.y, 0.5 - position.z);
            let pattern = Vec2::new(point.z, point.y - 0.7 * point.x);
            *vertex = Vertex { position, normal, pattern, ..look(point, normal) };
        }
    }

    /// Adds an ellipsoid. Its center is (out, height, back), and it has a radius along each of those.
    pub(super) fn ball(&mut self, center: Vec3, radii: Vec3, sides: usize, look: impl Fn(Vec3, Vec3) -> Vertex) {
        let ring = |row: usize| {
            let (girth, ahead) = (TAU * row as f32 / sides as f32).sin_cos();
            [center.x, center.y, center.z - radii.z * ahead, radii.x * girth, radii.y * girth]
        };
        self.loft(&(0..=sides / 2).map(ring).collect::<Vec<_>>(), Rings::Upright, [1, sides], look);
    }
}
