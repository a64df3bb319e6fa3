//! Riding behind one animal.

use glam::{Vec2, Vec3};

use super::angles::{bearing, elevation};
use super::{Camera, Mount};
use crate::render::Sighting;
use crate::scene::Viewpoint;

/// The share of the animal's climb or dive angle that the camera tilts by.
const TILT_SHARE: f32 = 0.7;

impl Camera {
    /// Records the ridden animal's position and heading, or that it is absent.
    pub fn sight(&mut self, sighting: &Sighting) {
        self.animal_position = sighting.position;
        let heading = Vec2::new(bearing(sighting.velocity), -TILT_SHARE * elevation(sighting.velocity));
        let trailing = self.mount.map_or(heading, |mount| mount.trailing);
        self.mount = (self.view.rides() && sighting.is_found != 0).then_some(Mount { trailing, heading });
    }

    /// Leaves the ridden animal, which is at the local position `place`, for a free view that shows the same picture.
    pub fn dismount(&mut self, place: Vec3) {
        self.distance = Some(self.distance());
        self.zoom = 1.0;
        self.view = Viewpoint::Free;
        self.target = place;
        if let Some(Mount { trailing, .. }) = self.mount.take() {
            self.yaw += trailing.x;
            self.pitch += trailing.y;
        }
    }
}
