//! An orbit camera that can follow the flock.

use glam::{Vec2, Vec3};

use crate::scene::Scene;
use crate::sim::Survey;

/// An even ellipsoid reaches this many standard deviations from its middle.
const REACH_PER_SPREAD: f32 = 2.236;
/// Seconds over which the follower smooths the flock's motion, and over which it closes in on it.
const SMOOTHING: f32 = 0.35;
const CLOSING: f32 = 1.2;
/// Seconds over which the distance adapts to a flock that spreads, and to one that shrinks.
const BACKING_OFF: f32 = 1.5;
const MOVING_IN: f32 = 5.0;
const MAX_DISTANCE: f32 = 1e7;

#[derive(Clone, Debug)]
pub(crate) struct Camera {
    pub follow: bool,
    /// Degrees a second.
    pub orbit: f32,
    /// Radians.
    pub fov: f32,
    yaw: f32,
    pitch: f32,
    target: Vec3,
    /// Before the user's zoom.
    distance: f32,
    zoom: f32,
    /// Whether the distance follows the flock's size.
    fits: bool,
    /// Of the longest boid, which bounds how close the camera comes.
    body_length: f32,
    velocity: Vec3,
    lag: Vec3,
}

impl Camera {
    /// The scene's camera, already on the flock. `aspect` is the picture's width over its height.
    pub fn new(scene: &Scene, flock: &Survey, aspect: f32) -> Self {
        let settings = &scene.camera;
        let mut camera = Self {
            follow: settings.follow,
            orbit: settings.orbit,
            fov: settings.fov.to_radians(),
            yaw: settings.yaw.to_radians(),
            pitch: settings.pitch.to_radians(),
            target: if settings.follow { flock.center } else { settings.target.into() },
            distance: settings.distance,
            zoom: 1.0,
            fits: settings.distance == 0.0,
            body_length: scene.species.iter().map(|species| species.length).fold(0.0, f32::max),
            velocity: flock.velocity,
            lag: Vec3::ZERO,
        };
        if camera.fits {
            camera.distance = camera.fitted_distance(flock, aspect);
        }
        camera
    }

    /// Jumps to the flock, fits it in the picture, and follows it from then on.
    pub fn frame(&mut self, flock: &Survey, aspect: f32) {
        (self.follow, self.fits, self.zoom) = (true, true, 1.0);
        (self.target, self.velocity, self.lag) = (flock.center, flock.velocity, Vec3::ZERO);
        self.distance = self.fitted_distance(flock, aspect);
    }

    /// The same from every bearing, so that orbiting does not pump the picture, and with room for a flock
    /// that is drawn out across the view or toward the eye.
    fn fitted_distance(&self, flock: &Survey, aspect: f32) -> f32 {
        let level = 0.87 * flock.spread.x.hypot(flock.spread.z);
        let upright = (flock.spread.y * self.pitch.cos()).hypot(level * self.pitch.sin());
        let half_height = REACH_PER_SPREAD * (level / aspect).max(upright);
        (1.15 * half_height / (0.5 * self.fov).tan() + 1.25 * level).max(8.0 * self.body_length)
    }

    /// Moves on by `seconds` of the run, to where the flock is by then.
    pub fn advance(&mut self, seconds: f32, flock: &Survey, aspect: f32) {
        self.yaw += self.orbit.to_radians() * seconds;
        if !self.follow {
            return;
        }
        // The survey is a sample and so is noisy. It reaches the target only through two filters in a row.
        let ease = |lag: f32| 1.0 - (-seconds / lag).exp();
        self.velocity = self.velocity.lerp(flock.velocity, ease(SMOOTHING));
        self.target += self.velocity * seconds;
        self.lag = self.lag.lerp(flock.center - self.target, ease(SMOOTHING));
        self.target += self.lag * ease(CLOSING);
        if self.fits {
            let change = self.fitted_distance(flock, aspect) - self.distance;
            self.distance += change * ease(if change > 0.0 { BACKING_OFF } else { MOVING_IN });
        }
    }

    /// The camera `blend` of the way from this one to the same one a step later.
    pub fn toward(&self, later: &Self, blend: f32) -> Self {
        Self {
            yaw: self.yaw + (later.yaw - self.yaw) * blend,
            target: self.target.lerp(later.target, blend),
            distance: self.distance + (later.distance - self.distance) * blend,
            ..later.clone()
        }
    }

    /// `drag` is in picture heights, rightward and downward.
    pub fn turn(&mut self, drag: Vec2) {
        use std::f32::consts::{FRAC_PI_2, PI};
        self.yaw -= drag.x * PI;
        self.pitch = (self.pitch + drag.y * PI).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Moves the scene with the pointer, and stops following.
    pub fn pan(&mut self, drag: Vec2) {
        let [right, up, _] = self.axes();
        self.target += (up * drag.y - right * drag.x) * 2.0 * self.distance() * (0.5 * self.fov).tan();
        self.follow = false;
    }

    /// Comes `factor` times closer.
    pub fn zoom(&mut self, factor: f32) {
        self.zoom = (self.distance() / factor).clamp(self.body_length, MAX_DISTANCE) / self.distance;
    }

    pub fn distance(&self) -> f32 {
        self.distance * self.zoom
    }

    pub fn eye(&self) -> Vec3 {
        self.target - self.axes()[2] * self.distance()
    }

    /// Right, up and forward.
    pub fn axes(&self) -> [Vec3; 3] {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let right = Vec3::new(cos_yaw, 0.0, -sin_yaw);
        let forward = -Vec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
        [right, right.cross(forward), forward]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flock_at(seconds: f32) -> Survey {
        let velocity = Vec3::new(10.0, 0.0, 3.0);
        Survey { center: velocity * seconds, velocity, spread: Vec3::splat(5.0), ..Default::default() }
    }

    #[test]
    fn follows_until_the_user_pans_and_again_once_framed() {
        let mut camera = Camera::new(&Scene::default(), &Survey::default(), 1.5);
        (1..=600).for_each(|step| camera.advance(1.0 / 60.0, &flock_at(step as f32 / 60.0), 1.5));
        assert!(camera.target.distance(flock_at(10.0).center) < 0.05);

        camera.turn(Vec2::splat(0.1));
        camera.zoom(2.0);
        assert!(camera.follow);
        camera.pan(Vec2::new(0.1, 0.0));
        let eye = camera.eye();
        camera.advance(1.0, &flock_at(11.0), 1.5);
        assert_eq!(camera.eye(), eye);

        camera.frame(&flock_at(11.0), 1.5);
        assert!(camera.follow && camera.target == flock_at(11.0).center);
    }
}
