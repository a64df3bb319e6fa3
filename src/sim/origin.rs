//! The GPU holds positions in 32 bits, which far from zero are too coarse for a step. So a run that starts far away
//! measures them from a point of its own.

use glam::{DVec3, Vec3};

use super::Animal;
use crate::error::Error;
use crate::scene::{Scene, Start};

/// This many steps' lengths from zero, 32 bits can still divide a step into 16 parts.
pub(super) const RESOLVED_STEPS: f32 = 524_288.0;
/// A flock that starts within this share of that distance leaves the origin at zero.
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

/// How far from the origin an animal can cruise.
fn resolved_distance(scene: &Scene) -> f64 {
    f64::from(RESOLVED_STEPS) * f64::from(slowest_cruise(scene)) / f64::from(scene.run.rate)
}

/// The least and the greatest corner of the box that holds some points.
pub(crate) fn bounds(points: impl Iterator<Item = DVec3>) -> Option<[DVec3; 2]> {
    points.map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

impl Origin {
    /// For a run from these boids, or else from the scene's seed.
    pub fn of(scene: &Scene, boids: Option<&[Animal]>) -> Self {
        let starts = scene.species.iter().map(|species| match species.start {
            Start::Scattered => DVec3::ZERO,
            Start::Flock | Start::Mill => scene.world.project(species.start_center).as_dvec3(),
        });
        let found = match boids {
            Some(boids) => bounds(boids.iter().map(|boid| boid.precise_position().into())),
            None => bounds(starts),
        };
        let Some([low, high]) = found.filter(|_| !scene.world.wraps()) else { return Self::default() };
        let (middle, near) = (0.5 * (low + high), NEAR_SHARE * resolved_distance(scene));
        // Only where every boid gains by it, so that a far stray costs the others nothing.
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

    pub fn to_scene(self, local: Vec3) -> DVec3 {
        // Adding zero would lose the sign of a -0.
        if self.is_zero() { local.as_dvec3() } else { self.0 + local.as_dvec3() }
    }

    /// `to_local` for where a boid starts, which may be any number of times round a wrapped world.
    pub(super) fn start_at(self, scene: &Scene, point: DVec3) -> Vec3 {
        let (local, size) = (point - self.0, scene.world.extent().as_dvec3());
        let is_lost = scene.world.wraps() && local.abs().max_element() > resolved_distance(scene);
        if is_lost { local - size * (local / size).round() } else { local }.as_vec3()
    }

    /// Why a run stops when an animal has gone too far from here.
    pub(crate) fn too_far(self, scene: &Scene) -> Error {
        let (distance, rate, [x, y, z]) = (resolved_distance(scene), scene.run.rate, self.0.to_array());
        Error::limit(format!(
            "an animal is over {distance:.3} m from [{x}, {y}, {z}], where positions of 32 bits cannot resolve its \
             steps of 1/{rate} s; lower `rate`, keep the animals closer together, or go on from the last step with \
             --init, which measures from the flock"
        ))
    }
}

#[test]
fn the_shader_resolves_as_many_steps() {
    use crate::gpu::shaders::{Shader, tests::constant};
    assert_eq!(constant(Shader::Sort, "RESOLVED_STEPS"), RESOLVED_STEPS.to_bits());
}
