//! Makes a camera from a scene's settings, and settings from a camera.

use glam::{Vec2, Vec3};

use super::angles::wrap_angle;
use super::world::World;
use super::{Camera, Framing, Mount};
use crate::flock::{Clock, Flock, FlockBounds, Origin};
use crate::scene::{self, MAX_LENGTH, Scene, Section, Viewpoint};

/// The step that a scene's camera settings describe, in a run with this clock.
pub(crate) fn camera_step(scene: &Scene, clock: Clock) -> u32 {
    clock.step_at(scene.camera.start.unwrap_or(0.0).into(), scene.run.rate)
}

impl Camera {
    /// The camera of a flock's scene, for the step that the flock is at.
    pub fn of_flock(flock: &Flock, bounds: &FlockBounds, aspect: f32) -> Self {
        let is_at_start = flock.clock.steps == camera_step(&flock.scene, flock.clock);
        Self::new(&flock.scene, flock.origin, bounds, aspect, is_at_start).above_ground_of(flock)
    }

    pub fn above_ground_of(self, flock: &Flock) -> Self {
        Self { terrain: flock.solids.terrain.clone(), ..self }
    }

    /// The scene's camera. A following camera starts on the flock, unless the scene saved a target for this moment.
    /// `aspect` is the picture's width over its height.
    pub fn new(scene: &Scene, origin: Origin, flock: &FlockBounds, aspect: f32, is_at_start: bool) -> Self {
        let settings = &scene.camera;
        let has_saved_target = is_at_start && settings.start.is_some() && settings.target != [0.0; 3];
        let heading = settings.heading.filter(|_| is_at_start && settings.view.rides());
        let world = World::of(scene, settings.ride);
        let mut camera = Self {
            follow: settings.follow,
            orbit: settings.orbit,
            fov: settings.fov.to_radians(),
            ride: settings.ride,
            origin,
            framing: Framing::WHOLE,
            aperture: settings.aperture,
            focus: settings.focus,
            lens_offset: Vec2::ZERO,
            placement: None,
            view: settings.view,
            free_view: None,
            yaw: settings.yaw.to_radians(),
            pitch: settings.pitch.to_radians(),
            target: if settings.follow && !has_saved_target {
                world.offset_to_flock(flock, Vec3::ZERO)
            } else {
                origin.to_local(settings.target)
            },
            distance: Some(settings.distance).filter(|distance| *distance > 0.0),
            auto_distance: 0.0,
            fits_world: !settings.follow,
            zoom: 1.0,
            mount: heading.map(|heading| {
                let heading = Vec2::new(heading.to_radians(), settings.tilt.to_radians());
                Mount { trailing: heading, heading }
            }),
            animal_position: Vec3::ZERO,
            world,
            terrain: None,
            velocity: flock.velocity,
            lag: Vec3::ZERO,
        };
        if scene.world.is_flat() {
            (camera.yaw, camera.pitch, camera.orbit, camera.target.z) = (0.0, 0.0, 0.0, 0.0);
        }
        camera.auto_distance = camera.distance_to_fit(flock, aspect);
        camera
    }

    /// The settings from which `new` makes this view again. The caller fills in `start`.
    pub fn settings(&self) -> scene::Camera {
        let limit = MAX_LENGTH as f32;
        // While the ridden animal is absent, the picture is that of a free camera.
        let view = if self.is_waiting() { Viewpoint::Free } else { self.view };
        let target = self.origin.to_scene(self.target - self.wrap_offset()).as_vec3();
        // A target out of range is saved as zero, which tells a following camera to find the flock.
        let target = if self.follow && target.abs().max_element() > limit { Vec3::ZERO } else { target };
        scene::Camera {
            view,
            ride: self.ride,
            follow: self.follow,
            target: target.clamp(Vec3::splat(-limit), Vec3::splat(limit)).into(),
            distance: self.distance().min(limit),
            yaw: wrap_angle(self.yaw).to_degrees(),
            pitch: scene::Camera::clamped("pitch", self.pitch.to_degrees()),
            fov: scene::Camera::clamped("fov", self.lens().to_degrees()),
            orbit: self.orbit,
            start: None,
            heading: self.mount.map(|mount| wrap_angle(mount.trailing.x).to_degrees()),
            tilt: self.mount.map_or(0.0, |mount| mount.trailing.y.to_degrees()),
            file: None,
            aperture: self.aperture,
            focus: self.focus,
        }
    }

    /// The settings for another run of the scene, whose flock will be elsewhere.
    pub fn settings_for_new_run(&self) -> scene::Camera {
        let now = self.settings();
        let keeps_distance = self.distance.is_some() || self.zoom != 1.0 || !(self.follow || self.fits_world);
        let target = if self.follow { [0.0; 3] } else { now.target };
        let distance = if keeps_distance { now.distance } else { 0.0 };
        let fov = if keeps_distance { now.fov } else { scene::Camera::clamped("fov", self.fov.to_degrees()) };
        scene::Camera { target, distance, fov, heading: None, tilt: 0.0, ..now }
    }

    /// Takes up the lens and the circling of edited settings, where the edit has changed them.
    pub fn follow_settings(&mut self, old: &scene::Camera, new: &scene::Camera) {
        if new.fov != old.fov {
            self.fov = new.fov.to_radians();
        }
        (self.aperture, self.focus) = (new.aperture, new.focus);
        if new.orbit != old.orbit && self.world.flat_size.is_none() {
            self.orbit = new.orbit;
        }
    }

    /// Adapts to a change of the world, the ground, the backdrop, the drawn sizes or the picture's shape.
    pub fn fit_to_scene(&mut self, flock: &Flock, aspect: f32) {
        (self.world, self.terrain) = (World::of(&flock.scene, self.ride), flock.solids.terrain.clone());
        self.auto_distance = self.distance_to_fit_world(aspect).unwrap_or(self.auto_distance);
    }

    /// Adapts to a world that has become `factor` times as long.
    pub fn scale_with_world(&mut self, factor: f32) {
        self.distance = self.distance.map(|distance| if self.view.rides() { distance } else { factor * distance });
        self.target *= if self.follow { 1.0 } else { factor };
    }
}
