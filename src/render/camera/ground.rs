//! The ground view: the eye stands still, and turns and zooms to watch the flock.

use glam::{Vec2, Vec3};

use super::Camera;
use super::angles::{bearing, elevation};
use crate::scene::{self, Section};

/// In meters.
const EYE_HEIGHT: f32 = 1.7;

/// Clamps a field of view, in radians, to the range that a scene allows.
pub(super) fn clamp_fov(angle: f32) -> f32 {
    let [narrowest, widest] = [f32::MIN, f32::MAX].map(|end| scene::Camera::clamped("fov", end).to_radians());
    angle.clamp(narrowest, widest)
}

impl Camera {
    pub(super) fn ground_eye(&self) -> Vec3 {
        let place = Vec2::from(self.yaw.sin_cos()) * self.distance();
        let floor = self.terrain.as_ref().map_or(self.world.floor, |terrain| terrain.height_at(place));
        Vec3::new(place.x, floor + EYE_HEIGHT, place.y)
    }

    /// The vertical field of view. Unless the scene sets a distance, it narrows to fit the flock and the horizon.
    pub(super) fn ground_fov(&self) -> f32 {
        let to_flock = self.target - self.ground_eye();
        let flock_angle = self.fov * self.auto_distance / to_flock.length().max(1e-6);
        let fitting = (1.35 * elevation(to_flock).abs() + 0.5 * flock_angle).max(0.9 * flock_angle).min(self.fov);
        clamp_fov(self.distance.map_or(fitting, |_| self.fov) * self.zoom)
    }

    /// The yaw and the pitch. The camera aims below the flock to keep the horizon in the picture, but never so far
    /// below that the flock leaves it.
    pub(super) fn ground_aim(&self) -> (f32, f32) {
        let to_flock = self.target - self.ground_eye();
        let fov = self.ground_fov();
        let lowered = (elevation(to_flock) - 0.33 * fov).clamp(0.0, 0.2 * fov);
        (bearing(to_flock), lowered - elevation(to_flock))
    }
}
