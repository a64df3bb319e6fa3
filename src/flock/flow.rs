//! Turns a scene's vortices and turbulence into the numbers that the kernels read.

use glam::Vec3;

use super::origin::Origin;
use crate::scene::{self, Scene};
use crate::shaders::flock::params::{EDDIES, Eddy, Vortex};

impl Vortex {
    pub(super) fn new(scene: &Scene, origin: Origin, vortex: &scene::Vortex) -> Self {
        let axis = if scene.world.is_flat() { Vec3::Z } else { Vec3::from(vortex.axis).normalize_or(Vec3::Y) };
        let center = origin.place(scene, vortex.center);
        Self { center, radius: vortex.radius, axis, speed: vortex.speed }
    }
}

/// Kraichnan's random flow: a sum of transverse waves. Such waves have no divergence, so they do not gather the boids.
pub(super) fn eddies(scene: &Scene, origin: Origin) -> [Eddy; EDDIES as usize] {
    let (world, flow, mut random) = (&scene.world, &scene.flow, fastrand::Rng::with_seed(!scene.run.seed as u64));
    std::array::from_fn(|_| {
        let [run, across] = [0; 2].map(|_| Vec3::from([0; 3].map(|_| random.f32())) - 0.5);
        let mut waves = world.project(run).normalize_or(Vec3::X) * (0.35 + 0.5 * random.f32()) / flow.eddy_size;
        if world.wraps() {
            let whole = (waves * world.extent()).round();
            waves = if whole == Vec3::ZERO { Vec3::X } else { whole } / world.extent();
        }
        let sway = waves.normalize().cross(if world.is_flat() { Vec3::Z } else { across }).normalize_or_zero();
        let steps = scene.steps_in((flow.eddy_period * (1.0 + 2.0 * random.f32())).into()).max(1);
        let phase = random.f32() + waves.as_dvec3().dot(origin.0).fract() as f32;
        Eddy { waves, phase, sway: sway * flow.turbulence * (2.0 / EDDIES as f32).sqrt(), steps }
    })
}
