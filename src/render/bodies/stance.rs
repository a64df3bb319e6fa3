//! How a body stands on the ground, and how a flier perches.

use glam::{Mat3, Vec3};

use super::Outline;
use crate::mesh::body::{Mesh, WingPose};
use crate::shaders::render::stand::PERCH_TILT;

/// For a body of length 1.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stance {
    /// How far its middle is above its lowest point at rest...
    pub lift: f32,
    /// ...and when it is perched, with its nose up.
    pub perched_lift: f32,
    /// Its area with its wings closed, seen along each axis.
    pub perched_area: Vec3,
    pub perched_half_size: Vec3,
}

impl Stance {
    /// Measures a species' fine mesh. A bird's area is costly to count, and so is left out unless it `can_rest`.
    pub(super) fn of(mesh: &Mesh, can_rest: bool) -> Self {
        if !can_rest {
            return Self { lift: mesh.lift(), ..Self::default() };
        }
        let perched = mesh.moved(|vertex| vertex.position_in(WingPose::Perched));
        let (outline, nose_up) = (Outline::of(&perched), Mat3::from_rotation_x(-PERCH_TILT));
        Self {
            lift: mesh.lift(),
            perched_lift: perched.moved(|vertex| nose_up * vertex.position).lift(),
            perched_area: outline.area + outline.wing_area * Vec3::Y,
            perched_half_size: outline.half_size,
        }
    }

    /// A simpler mesh, moved up or down so that it stands on the same ground.
    pub(super) fn level(&self, mesh: &Mesh) -> Mesh {
        let rise = mesh.lift() - self.lift;
        mesh.moved(|vertex| vertex.position + rise * Vec3::Y)
    }
}
