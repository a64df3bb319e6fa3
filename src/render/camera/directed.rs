//! What a scene's keys in time and its camera's file do to the camera.

use std::sync::Arc;

use glam::{FloatExt, Mat3, Quat, Vec3};

use super::Camera;
use super::angles::{bearing, elevation};
use crate::error::Result;
use crate::mesh::glb::{CameraPath, CameraPose};
use crate::scene::{Scene, Viewpoint};

/// An eye that is not worked out from a target, a bearing and a distance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub eye: Vec3,
    /// The columns point right, up and backward.
    pub axes: Mat3,
}

/// The camera's moves that a scene lays down.
#[derive(Clone)]
pub(crate) struct CameraMoves {
    scene: Scene,
    path: Option<Arc<CameraPath>>,
}

impl CameraMoves {
    /// Reads the camera's file, if the scene names one.
    pub fn new(scene: &Scene) -> Result<Self> {
        let path = scene.camera.file.as_ref().map(CameraPath::read).transpose()?;
        Ok(Self { scene: scene.clone(), path: path.map(Arc::new) })
    }

    /// For an edited scene. It reads the file only if that is another.
    pub fn for_scene(&self, scene: &Scene) -> Result<Self> {
        if scene.camera.file != self.scene.camera.file {
            return Self::new(scene);
        }
        Ok(Self { scene: scene.clone(), path: self.path.clone() })
    }

    /// The time of the last move, if there is any.
    pub fn end(&self) -> Option<f32> {
        self.scene
            .last_key_time("camera.")
            .into_iter()
            .chain(self.path.as_ref().map(|path| path.seconds()))
            .reduce(f32::max)
    }

    /// Gives a camera all that is laid down for a time. It keeps the rest.
    pub fn apply(&self, camera: &mut Camera, seconds: f64) {
        if self.scene.last_key_time("camera.").is_some() {
            self.apply_keys(camera, seconds);
        }
        if let Some(CameraPose { eye, axes, fov }) = self.path.as_ref().map(|path| path.at(seconds as f32)) {
            // A wrapped world must stay where the file's camera expects it.
            camera.follow &= camera.world.wrap_size.is_none();
            (camera.placement, camera.fov) = (Some(Placement { eye: camera.origin.to_local(eye), axes }), fov);
        }
    }

    fn apply_keys(&self, camera: &mut Camera, seconds: f64) {
        let now = self.scene.at(seconds).camera;
        let is_keyed = |key: &str| self.scene.last_key_time(&format!("camera.{key}")).is_some();
        let numbers = [
            ("yaw", &mut camera.yaw, now.yaw.to_radians()),
            ("pitch", &mut camera.pitch, now.pitch.to_radians()),
            ("fov", &mut camera.fov, now.fov.to_radians()),
            ("orbit", &mut camera.orbit, now.orbit),
            ("aperture", &mut camera.aperture, now.aperture),
            ("focus", &mut camera.focus, now.focus),
        ];
        numbers.into_iter().filter(|(key, ..)| is_keyed(key)).for_each(|(_, own, keyed)| *own = keyed);
        if is_keyed("distance") {
            (camera.distance, camera.zoom) = (Some(now.distance).filter(|distance| *distance > 0.0), 1.0);
        }
        if is_keyed("follow") {
            camera.follow = now.follow;
        }
        if is_keyed("target") && !now.follow {
            (camera.target, camera.follow) = (camera.origin.place(&self.scene, now.target), false);
        }
    }
}

impl Camera {
    /// Hands a placed camera back to the user, looking the same way from the same place.
    pub(super) fn release(&mut self) {
        if let Some(Placement { eye, axes }) = self.placement.take() {
            let forward = -axes.z_axis;
            (self.yaw, self.pitch, self.follow) = (bearing(forward), -elevation(forward), false);
            self.target = eye + forward * self.distance();
        }
    }

    /// A camera between this one, at a `share` of 0, and any other, at 1. `gap` is the offset to the other's eye.
    pub fn blended(&self, other: &Self, gap: Vec3, share: f32) -> Self {
        let [from, to] = [self, other].map(Self::shot);
        let eye = from.eye + share * gap;
        let turn = Quat::from_mat3(&from.axes).slerp(Quat::from_mat3(&to.axes), share);
        Self {
            placement: Some(Placement { eye, axes: Mat3::from_quat(turn) }),
            target: eye + self.to_followed().lerp(other.to_followed(), share),
            distance: Some(self.distance().lerp(other.distance(), share)),
            zoom: 1.0,
            view: if self.view.rides() { Viewpoint::Free } else { self.view },
            follow: self.follow || self.is_mounted(),
            mount: None,
            fov: self.lens().lerp(other.lens(), share),
            aperture: self.aperture.lerp(other.aperture, share),
            focus: self.focus_distance().lerp(other.focus_distance(), share),
            ..self.clone()
        }
    }
}
