//! Where the eye is, which way it faces, and how much it sees.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::Camera;
use crate::scene::Viewpoint;

/// The eye's position and axes. In a ride, the position is relative to the animal.
pub(in crate::render) struct Pose {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
}

impl Pose {
    fn new(eye: Vec3, yaw: f32, pitch: f32) -> Self {
        let (sin_yaw, cos_yaw) = yaw.sin_cos();
        let (sin_pitch, cos_pitch) = pitch.sin_cos();
        let right = Vec3::new(cos_yaw, 0.0, -sin_yaw);
        let forward = -Vec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
        Self { eye, right, up: right.cross(forward), forward }
    }
}

impl Camera {
    pub(in crate::render) fn pose(&self) -> Pose {
        if self.view == Viewpoint::Ground {
            let (yaw, pitch) = self.ground_aim();
            return Pose::new(self.ground_eye(), yaw, pitch);
        }
        let (center, trailing) = match self.mount {
            Some(mount) => (Vec3::ZERO, mount.trailing),
            None => (self.target, Vec2::ZERO),
        };
        let pose = Pose::new(center, trailing.x + self.yaw, (trailing.y + self.pitch).clamp(-FRAC_PI_2, FRAC_PI_2));
        Pose { eye: center - pose.forward * self.distance(), ..pose }
    }

    /// The offset from the eye to the target or the ridden animal.
    pub(in crate::render) fn to_followed(&self) -> Vec3 {
        (if self.is_mounted() { Vec3::ZERO } else { self.target }) - self.pose().eye
    }

    /// The vertical field of view in use.
    pub fn lens(&self) -> f32 {
        if self.view == Viewpoint::Ground { self.ground_fov() } else { self.fov }
    }

    /// The picture's height at one meter from the eye.
    pub fn picture_height(&self) -> f32 {
        2.0 * (0.5 * self.lens()).tan() / self.framing.scale
    }
}
