//! Moves the camera over time, so that it keeps up with the flock and fits it in the picture.

use glam::{FloatExt, Vec3};

use super::angles::wrap_angle;
use super::{Camera, Mount};
use crate::flock::FlockBounds;
use crate::scene::Viewpoint;

/// The radius of a uniformly filled ellipsoid, in standard deviations of its points.
const RADIUS_PER_SPREAD: f32 = 2.236;
/// The time constants for smoothing the flock's measured motion, and for moving the target to the flock.
const SMOOTHING_SECONDS: f32 = 0.35;
const CATCH_UP_SECONDS: f32 = 1.2;
/// The time constants for adapting the distance to a flock that spreads, and to one that shrinks.
const BACK_OFF_SECONDS: f32 = 1.5;
const MOVE_IN_SECONDS: f32 = 5.0;
/// In the flock's longest radii. To show a hunter that is farther off, the flock would have to be too small.
const FARTHEST_HUNTER: f32 = 2.0;
/// In distances at which the flock just fits in the picture. From farther off, it is easily lost.
const FARTHEST_VIEW: f32 = 3.5;
/// The time constant for swinging around behind a ridden animal that turns.
const RIDE_TURN_SECONDS: f32 = 0.5;

impl Camera {
    /// Moves the camera on by `seconds` of the run. `flock` describes the flock at the end of that time.
    pub fn advance(&mut self, seconds: f32, flock: &FlockBounds, aspect: f32) {
        let ease = |time_constant: f32| 1.0 - (-seconds / time_constant).exp();
        self.yaw += self.orbit.to_radians() * seconds;
        if let Some(Mount { trailing, heading }) = &mut self.mount {
            *trailing += (*heading - *trailing).map(wrap_angle) * ease(RIDE_TURN_SECONDS);
        }
        if !self.follow {
            return;
        }
        // The flock is measured from a sample, which is noisy, so two filters in a row smooth what moves the target.
        self.velocity = self.velocity.lerp(flock.velocity, ease(SMOOTHING_SECONDS));
        self.target += self.velocity * seconds;
        self.lag = self.lag.lerp(self.world.offset_to_flock(flock, self.target), ease(SMOOTHING_SECONDS));
        self.target += self.lag * ease(CATCH_UP_SECONDS);
        // The ground view stands still, so it would lose sight of a target that left a wrapped world.
        if self.view == Viewpoint::Ground {
            self.target -= self.wrap_offset();
        }
        let change = self.distance_to_fit(flock, aspect) - self.auto_distance;
        self.auto_distance += change * ease(if change > 0.0 { BACK_OFF_SECONDS } else { MOVE_IN_SECONDS });
    }

    /// Puts a following camera on a flock that has jumped, as it does in a rewind.
    pub fn jump_to(&mut self, flock: &FlockBounds) {
        if self.follow {
            self.target += self.world.offset_to_flock(flock, self.target);
            (self.velocity, self.lag) = (flock.velocity, Vec3::ZERO);
        }
    }

    /// Bounds that a camera can follow to show a flock and its hunters together. `hunters` are local positions.
    pub fn bounds_with(&self, flock: &FlockBounds, hunters: impl Iterator<Item = Vec3>) -> FlockBounds {
        let radii = RADIUS_PER_SPREAD * flock.spread;
        let (mut low, mut high) = (-radii, radii);
        for hunter in hunters {
            let offset = self.world.shortest_offset(hunter - flock.center);
            let offset = offset.clamp_length_max(FARTHEST_HUNTER * radii.max_element());
            (low, high) = (low.min(offset), high.max(offset));
        }
        let spread = 0.5 * (high - low) / RADIUS_PER_SPREAD;
        FlockBounds { center: flock.center + low.midpoint(high), spread, ..*flock }
    }

    /// Whether the flock is wholly outside the picture, or too far off to be made out. `scene_distance` is the
    /// distance that its scene was made to be seen from, or 0.
    pub fn has_lost(&self, flock: &FlockBounds, aspect: f32, scene_distance: f32) -> bool {
        if self.is_mounted() {
            return false;
        }
        let (seen, radius) = (self.in_view(flock.center), RADIUS_PER_SPREAD * flock.spread.max_element());
        // A wrapped world may have boids anywhere, so that their center says little.
        let radius = self.world.wrap_size.map_or(radius, |size| size.length());
        let is_beyond_edge = |aside: f32, half_side: f32| {
            let slope = half_side * self.picture_height() * self.framing.scale;
            aside.abs() - slope * seen.z > radius * slope.hypot(1.0)
        };
        let farthest = FARTHEST_VIEW * self.auto_distance.max(scene_distance);
        let is_too_far = self.view == Viewpoint::Free && self.distance() > farthest;
        is_too_far || is_beyond_edge(seen.x, 0.5 * aspect) || is_beyond_edge(seen.y, 0.5)
    }

    /// Interpolates between this camera, at a `blend` of 0, and the same camera a step later, at 1.
    pub fn toward(&self, later: &Self, blend: f32) -> Self {
        let between = |earlier: Vec3, later: Vec3| later + (1.0 - blend) * self.world.shortest_offset(earlier - later);
        Self {
            yaw: self.yaw.lerp(later.yaw, blend),
            target: between(self.target, later.target),
            animal_position: if self.is_mounted() {
                between(self.animal_position, later.animal_position)
            } else {
                later.animal_position
            },
            auto_distance: self.auto_distance.lerp(later.auto_distance, blend),
            mount: later.mount.map(|Mount { trailing, heading }| Mount {
                trailing: self.mount.map_or(trailing, |earlier| earlier.trailing.lerp(trailing, blend)),
                heading,
            }),
            ..later.clone()
        }
    }

    /// The distance at which the flock fits in the picture, even if it is stretched across the view or toward the eye.
    /// It is the same at every yaw, so that an orbiting camera does not move in and out.
    pub(super) fn distance_to_fit(&self, flock: &FlockBounds, aspect: f32) -> f32 {
        if let Some(distance) = self.distance_to_fit_world(aspect) {
            return distance;
        }
        let horizontal = 0.87 * flock.spread.x.hypot(flock.spread.z);
        let vertical = (flock.spread.y * self.pitch.cos()).hypot(horizontal * self.pitch.sin());
        let half_height = RADIUS_PER_SPREAD * (horizontal / aspect).max(vertical);
        (1.15 * half_height / (0.5 * self.fov).tan() + 1.25 * horizontal).max(8.0 * self.world.boid_length)
    }

    /// The distance at which a 2D world fits in the picture, if the camera is set to show all of it.
    pub(super) fn distance_to_fit_world(&self, aspect: f32) -> Option<f32> {
        let size = self.world.flat_size.filter(|_| self.fits_world)?;
        Some(0.5 * size.y.max(size.x / aspect) / (0.5 * self.fov).tan())
    }
}
