//! Damps the user's moves of the camera, so that they ease in rather than jump.

use glam::Vec2;

use crate::render::Camera;

/// Seconds in which most of a move is made.
const DAMPING: f32 = 0.08;
/// The rest of a move is made at once when it is smaller than this, in picture heights.
const NEGLIGIBLE: f32 = 2e-4;

/// The part of the user's moves that the camera has yet to make.
#[derive(Default, PartialEq)]
pub(super) struct CameraEasing {
    pub orbit: Vec2,
    pub pan: Vec2,
    /// The natural logarithm of the zoom factor.
    pub zoom: f32,
}

impl CameraEasing {
    pub fn is_moving(&self) -> bool {
        *self != Self::default()
    }

    pub fn advance(&mut self, wall_seconds: f32, camera: &mut Camera) {
        if !self.is_moving() {
            return;
        }
        let is_negligible = self.orbit.length() + self.pan.length() + self.zoom.abs() < NEGLIGIBLE;
        let share = if is_negligible { 1.0 } else { 1.0 - (-wall_seconds / DAMPING).exp() };
        camera.turn(self.orbit * share);
        camera.zoom((self.zoom * share).exp());
        // Even a pan of zero would stop the camera from following the flock.
        if self.pan != Vec2::ZERO {
            camera.pan(self.pan * share);
        }
        let left = 1.0 - share;
        *self = Self { orbit: self.orbit * left, pan: self.pan * left, zoom: self.zoom * left };
    }
}

#[test]
fn a_move_is_spread_over_frames_and_made_in_full_at_any_frame_rate() {
    for fps in [10, 144] {
        let mut camera = Camera::new(&Default::default(), Default::default(), &Default::default(), 1.0, true);
        let (before, mut easing) =
            (camera.distance(), CameraEasing { orbit: Vec2::new(-0.25, 0.0), pan: Vec2::ZERO, zoom: -1.0 });
        easing.advance(1.0 / fps as f32, &mut camera);
        assert!((1.0..40.0).contains(&camera.settings().yaw));
        (0..fps).for_each(|_| easing.advance(1.0 / fps as f32, &mut camera));
        assert!(!easing.is_moving() && camera.follow);
        assert!((camera.settings().yaw - 45.0).abs() < 1e-3 && ((camera.distance() / before).ln() - 1.0).abs() < 1e-4);
    }
}
