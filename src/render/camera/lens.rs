//! Depth of field. Each exposure of a picture looks through another point of the lens's opening, at the same plane of focus.

use std::f32::consts::TAU;

use glam::Vec2;

use super::Camera;
use crate::render::Exposure;

/// In turns.
const GOLDEN_ANGLE: f32 = 0.381_966;

/// In a disc of radius 1, on Vogel's spiral, which spreads any number evenly.
fn point_in_disc(exposure: Exposure) -> Vec2 {
    // Under motion blur the index goes with time, and the radius must not. A prime shuffles any lower count.
    let place = (exposure.index * 7907 % exposure.count) as f32;
    ((place + 0.5) / exposure.count as f32).sqrt() * Vec2::from_angle(TAU * GOLDEN_ANGLE * place)
}

impl Camera {
    /// How far ahead the plane of focus is.
    pub fn focus_distance(&self) -> f32 {
        let followed = || self.to_followed().dot(self.pose().forward).max(self.world.boid_length);
        if self.focus > 0.0 { self.focus } else { followed() }
    }

    /// The camera as it is for one exposure.
    pub(in crate::render) fn through_lens(&self, exposure: Exposure) -> Self {
        let mut camera = self.clone();
        if exposure.count > 1 {
            camera.lens_offset = 0.5 * self.aperture * point_in_disc(exposure);
            let shift = camera.lens_offset / (self.focus_distance() * self.picture_height());
            camera.framing.center += shift * Vec2::new(1.0, -1.0);
        }
        camera
    }
}
