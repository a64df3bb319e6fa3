//! Angles of directions, in radians.

use std::f32::consts::TAU;

use glam::Vec3;

/// The same angle, within half a turn of zero.
pub(super) fn wrap_angle(angle: f32) -> f32 {
    angle - TAU * (angle / TAU).round()
}

/// The yaw that looks along a direction.
pub(super) fn bearing(direction: Vec3) -> f32 {
    (-direction.x).atan2(-direction.z)
}

/// The angle of a direction above the horizon.
pub(super) fn elevation(direction: Vec3) -> f32 {
    direction.y.atan2(direction.x.hypot(direction.z))
}
