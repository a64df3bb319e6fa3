//! The GPU holds positions in 32 bits, which far from zero are too coarse for a step. So a run that starts far away
//! measures them from a point of its own.

use glam::{DVec3, Vec3};

use crate::scene::{Scene, Start};
use crate::shaders::search::gather::MOST_STEPS_FROM_ORIGIN;

/// A flock that starts within this share of `resolved_distance` leaves the origin at zero.
const NEAR_SHARE: f64 = 1.0 / 16.0;

/// The point of the scene that is zero on the GPU. Positions that count from it are *local*.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Origin(pub DVec3);

/// The least speed that must be resolved. An animal that slows below it is as good as at rest.
pub(super) fn slowest_cruise(scene: &Scene) -> f32 {
    let speeds = scene.species.iter().map(|species| match species.cruising_speed() {
        0.0 => species.length,
        speed => speed,
    });
    speeds.fold(f32::MAX, f32::min)
}

/// How far from the origin 32 bits can still resolve the steps of a cruising animal.
fn resolved_distance(scene: &Scene) -> f64 {
    f64::from(MOST_STEPS_FROM_ORIGIN) * f64::from(slowest_cruise(scene)) / f64::from(scene.run.rate)
}

/// The least and the greatest corner of the box that holds some points.
pub(crate) fn bounding_box(points: impl Iterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

impl Origin {
    /// For a run that starts from the scene's seed.
    pub fn of_scene(scene: &Scene) -> Self {
        let starts = scene.species.iter().map(|species| match species.start {
            Start::Scattered => DVec3::ZERO,
            Start::Flock | Start::Mill | Start::Source | Start::Grid => {
                scene.world.project(species.start_center).as_dvec3()
            }
        });
        Self::of_positions(scene, starts)
    }

    /// For a run that starts with boids at these positions.
    pub fn of_positions(scene: &Scene, positions: impl Iterator<Item = DVec3>) -> Self {
        let Some([low, high]) = bounding_box(positions).filter(|_| !scene.world.wraps()) else {
            return Self::default();
        };
        let (middle, near) = (0.5 * (low + high), NEAR_SHARE * resolved_distance(scene));
        // It moves only along axes where that brings every boid nearer. Otherwise one far stray would pull it off the
        // flock.
        let is_far = middle.abs().cmpgt((1.5 * (high - low)).max(DVec3::splat(near)));
        // A round number, so that adding it back is exact.
        let unit = near.log2().floor().exp2().min(1.0);
        Self(DVec3::select(is_far, (middle / unit).round() * unit, DVec3::ZERO))
    }

    pub fn is_zero(self) -> bool {
        self.0 == DVec3::ZERO
    }

    pub fn to_local(self, point: impl Into<Vec3>) -> Vec3 {
        (point.into().as_dvec3() - self.0).as_vec3()
    }

    /// `to_local` for a point that a scene gives. In 2D its z is ignored.
    pub fn place(self, scene: &Scene, point: [f32; 3]) -> Vec3 {
        self.to_local(scene.world.project(point))
    }

    pub fn to_scene(self, local: Vec3) -> DVec3 {
        // Adding zero would lose the sign of a -0.
        if self.is_zero() { local.as_dvec3() } else { self.0 + local.as_dvec3() }
    }

    /// `to_local` for where a boid starts, which may be any number of times round a wrapped world.
    pub fn start_at(self, scene: &Scene, point: DVec3) -> Vec3 {
        let (local, size) = (point - self.0, scene.world.extent().as_dvec3());
        let is_lost = scene.world.wraps() && local.abs().max_element() > resolved_distance(scene);
        if is_lost { local - size * (local / size).round() } else { local }.as_vec3()
    }
}

/// The part of a scene within which an animal's steps can be resolved.
pub(crate) struct ResolvedRegion {
    origin: Origin,
    distance: f64,
    rate: u32,
}

impl ResolvedRegion {
    pub fn new(scene: &Scene, origin: Origin) -> Self {
        Self { origin, distance: resolved_distance(scene), rate: scene.run.rate }
    }

    /// Why a boid cannot be put at a local position, if it is outside.
    pub fn why_outside(&self, local: Vec3) -> Option<String> {
        let (distance, [x, y, z]) = (self.distance, self.origin.0.to_array());
        (f64::from(local.abs().max_element()) > distance).then(|| {
            format!(
                "it would be over {distance:.3} m from [{x}, {y}, {z}], where positions of 32 bits cannot resolve its \
                 steps; start the run near there, with species.start_center"
            )
        })
    }

    /// Why a run stops when an animal has left it.
    pub fn why_too_far(&self) -> String {
        let (Self { distance, rate, .. }, [x, y, z]) = (self, self.origin.0.to_array());
        format!(
            "an animal is over {distance:.3} m from [{x}, {y}, {z}], where positions of 32 bits cannot resolve its \
             steps of 1/{rate} s; lower `rate`, keep the animals closer together, or go on from the last step with \
             --init, which measures from the flock"
        )
    }
}
