//! What the user does to the camera: choosing a view, framing the flock, orbiting, panning and zooming.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3};

use super::Camera;
use super::ground::clamp_fov;
use super::pose::Pose;
use crate::flock::FlockBounds;
use crate::scene::{MAX_LENGTH, Viewpoint};

/// What the user has made of the free view.
#[derive(Clone, Copy, Debug)]
pub(super) struct FreeView {
    yaw: f32,
    pitch: f32,
    distance: Option<f32>,
    zoom: f32,
    /// Where it looked and the distance that fitted, unless it followed the flock.
    fixed: Option<(Vec3, f32)>,
}

impl Camera {
    /// Cuts to another viewpoint: to the free view as it was left, or to any other at the distance that suits it.
    pub fn set_view(&mut self, view: Viewpoint) {
        if self.view == Viewpoint::Free {
            let Self { yaw, pitch, distance, zoom, .. } = *self;
            let fixed = (!self.follow).then_some((self.target, self.auto_distance));
            self.free_view = Some(FreeView { yaw, pitch, distance, zoom, fixed });
        }
        self.reset_view(view);
        if let Some(left) = self.free_view.take_if(|_| self.view == Viewpoint::Free) {
            (self.yaw, self.pitch, self.distance, self.zoom) = (left.yaw, left.pitch, left.distance, left.zoom);
            (self.target, self.auto_distance) = left.fixed.unwrap_or((self.target, self.auto_distance));
            self.follow = left.fixed.is_none();
        }
    }

    fn reset_view(&mut self, view: Viewpoint) {
        self.release();
        let view = if self.world.flat_size.is_some() { Viewpoint::Free } else { view };
        if let Some(mount) = self.mount.take() {
            self.yaw += mount.trailing.x;
        }
        if view.rides() {
            (self.yaw, self.pitch, self.ride) = (0.6, -0.15, 0);
        } else if self.view.rides() {
            self.pitch = -0.25;
        }
        self.view = view;
        self.follow = true;
        self.distance = None;
        self.zoom = 1.0;
        self.fits_world = false;
    }

    /// Jumps to the flock, fits it in the picture, and follows it from then on. In a wrapped 2D world, where the flock
    /// may be everywhere, shows the whole world instead.
    pub fn frame(&mut self, flock: &FlockBounds, aspect: f32) {
        self.reset_view(if self.view.rides() { Viewpoint::Free } else { self.view });
        (self.target, self.velocity, self.lag) = (flock.center, flock.velocity, Vec3::ZERO);
        if self.world.flat_size.is_some() && self.world.wrap_size.is_some() {
            (self.target, self.follow, self.fits_world) = (Vec3::ZERO, false, true);
        }
        self.auto_distance = self.distance_to_fit(flock, aspect);
    }

    /// Orbits. `drag` is in picture heights, rightward and downward.
    pub fn turn(&mut self, drag: Vec2) {
        if self.world.flat_size.is_some() {
            return;
        }
        self.release();
        self.yaw -= drag.x * PI;
        if self.view != Viewpoint::Ground {
            self.pitch = (self.pitch + drag.y * PI).clamp(-FRAC_PI_2, FRAC_PI_2);
        }
    }

    /// Moves the scene with the pointer, and stops following. A ride stays on its animal.
    pub fn pan(&mut self, drag: Vec2) {
        self.release();
        if !self.is_mounted() {
            let Pose { right, up, .. } = self.pose();
            self.target -= self.wrap_offset();
            self.target += (up * drag.y - right * drag.x) * self.distance() * self.picture_height();
            self.follow = false;
        }
    }

    /// Moves `factor` times closer. The ground view narrows its field of view instead.
    pub fn zoom(&mut self, factor: f32) {
        self.release();
        self.zoom *= match self.view {
            Viewpoint::Ground => clamp_fov(self.lens() / factor) / self.lens(),
            _ => (self.distance() / factor).max(self.world.boid_length).min(MAX_LENGTH as f32) / self.distance(),
        };
    }
}
