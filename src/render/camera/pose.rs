//! Where the eye is, which way it faces, and how much it sees.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Camera;
use super::angles::elevation;
use super::directed::Placement;
use crate::scene::Viewpoint;

/// Above the ground, as a share of the camera's distance. It is more than the nearest that is drawn.
const LEAST_EYE_HEIGHT: f32 = 0.02;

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
        let pose = self.pose_at_middle_of_lens();
        Pose { eye: pose.eye + pose.right * self.lens_offset.x + pose.up * self.lens_offset.y, ..pose }
    }

    fn pose_at_middle_of_lens(&self) -> Pose {
        if let Some(Placement { eye, axes }) = self.placement {
            return Pose { eye, right: axes.x_axis, up: axes.y_axis, forward: -axes.z_axis };
        }
        if self.view == Viewpoint::Ground {
            let (yaw, pitch) = self.ground_aim();
            return Pose::new(self.ground_eye(), yaw, pitch);
        }
        let (center, trailing) = match self.mount {
            Some(mount) => (Vec3::ZERO, mount.trailing),
            None => (self.target, Vec2::ZERO),
        };
        let pose = Pose::new(center, trailing.x + self.yaw, (trailing.y + self.pitch).clamp(-FRAC_PI_2, FRAC_PI_2));
        let eye = center - pose.forward * self.distance();
        let Some(lift) = self.depth_in_ground(eye).filter(|depth| *depth > 0.0) else { return Pose { eye, ..pose } };
        let eye = eye + lift * Vec3::Y;
        Pose::new(eye, trailing.x + self.yaw, -elevation(center - eye))
    }

    /// How far an eye must rise to be clear of the ground, if there is any.
    fn depth_in_ground(&self, eye: Vec3) -> Option<f32> {
        let eye = if self.is_mounted() { self.animal_position + eye } else { eye };
        Some(self.terrain.as_ref()?.height_at(eye.xz()) + LEAST_EYE_HEIGHT * self.distance() - eye.y)
    }

    /// The offset from the eye to the target or the ridden animal.
    pub(in crate::render) fn to_followed(&self) -> Vec3 {
        (if self.is_mounted() { Vec3::ZERO } else { self.target }) - self.pose().eye
    }

    /// The vertical field of view in use.
    pub fn lens(&self) -> f32 {
        if self.view == Viewpoint::Ground && self.placement.is_none() { self.ground_fov() } else { self.fov }
    }

    /// The picture's height at one meter from the eye.
    pub fn picture_height(&self) -> f32 {
        2.0 * (0.5 * self.lens()).tan() / self.framing.scale
    }
}
