//! Converts between places in the picture and points in the world.
//!
//! A place is measured from the picture's center, rightward and downward, in picture heights.

use glam::{Mat3, Vec2, Vec3};

use super::Camera;
use super::pose::Pose;

/// A camera in the form that other programs take. Its position is local.
#[derive(Clone, Copy)]
pub(crate) struct Shot {
    pub eye: Vec3,
    /// The columns point right, up and backward.
    pub axes: Mat3,
    /// The picture's height at one meter from the eye.
    pub picture_height: f32,
    /// The width of the lens's opening, and how far ahead it is focused.
    pub aperture: f32,
    pub focus: f32,
}

/// A line of sight from a local position. Its direction has length 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
    /// The point that a wrapped world is drawn centered on.
    pub middle: Vec3,
}

impl Camera {
    /// The ray through a place in the picture.
    pub fn ray(&self, place: Vec2) -> Ray {
        let Pose { eye, right, up, forward } = self.pose();
        let place = place - self.framing.center;
        let direction = (forward + (right * place.x - up * place.y) * self.picture_height()).normalize();
        let origin = if self.is_mounted() { self.animal_position + eye } else { eye - self.wrap_offset() };
        Ray { origin, direction, middle: if self.recenters() { origin + self.to_followed() } else { Vec3::ZERO } }
    }

    pub fn shot(&self) -> Shot {
        let Pose { right, up, forward, .. } = self.pose();
        let eye = self.ray(Vec2::ZERO).origin;
        Shot {
            eye,
            axes: Mat3::from_cols(right, up, -forward),
            picture_height: self.picture_height(),
            aperture: self.aperture,
            focus: self.focus_distance(),
        }
    }

    /// The offset from the eye to where a local point is drawn.
    fn offset_to(&self, point: Vec3) -> Vec3 {
        let Ray { origin: eye, middle, .. } = self.ray(Vec2::ZERO);
        if self.recenters() { middle + self.world.shortest_offset(point - middle) - eye } else { point - eye }
    }

    /// Where a point of the scene is in the picture, unless it is behind the eye.
    pub fn place_of(&self, point: Vec3) -> Option<Vec2> {
        self.place_in_view(self.in_view(self.origin.to_local(point)))
    }

    /// How far a local point is drawn from the eye, in meters: rightward, downward and ahead.
    pub fn in_view(&self, point: Vec3) -> Vec3 {
        let (Pose { right, up, forward, .. }, offset) = (self.pose(), self.offset_to(point));
        Vec3::new(offset.dot(right), -offset.dot(up), offset.dot(forward))
    }

    /// `place_of` for a point as `in_view` gives it.
    pub fn place_in_view(&self, point: Vec3) -> Option<Vec2> {
        (point.z > 0.0).then(|| self.framing.center + point.truncate() / (point.z * self.picture_height()))
    }

    /// The point that is drawn at `place` and has the same depth as the point `beside`.
    pub fn point_at(&self, place: Vec2, beside: Vec3) -> Vec3 {
        let (direction, forward, offset) =
            (self.ray(place).direction, self.pose().forward, self.offset_to(self.origin.to_local(beside)));
        beside + (direction * offset.dot(forward) / direction.dot(forward) - offset)
    }
}
