//! Riding behind one animal.

use glam::Vec2;

use super::angles::{bearing, elevation};
use super::{Camera, Mount};
use crate::shaders::render::find_animal::FoundAnimal;

/// The share of the animal's climb or dive angle that the camera tilts by.
const TILT_SHARE: f32 = 0.7;

impl Camera {
    /// Records the ridden animal's position and heading, or that it is absent.
    pub fn follow_animal(&mut self, found: &FoundAnimal) {
        self.animal_position = found.position;
        let heading = Vec2::new(bearing(found.velocity), -TILT_SHARE * elevation(found.velocity));
        let trailing = self.mount.map_or(heading, |mount| mount.trailing);
        self.mount = (self.view.rides() && found.is_found != 0).then_some(Mount { trailing, heading });
    }
}
