//! The flow's numbers.

use glam::Vec3;

use super::Origin;
use crate::gpu::shaders::shared_structs;
use crate::scene::{self, Scene};

pub(super) const EDDIES: usize = 8;

shared_structs! {
    Scent;
    Vortex {
        center: Vec3,
        radius: f32,
        axis: Vec3,
        speed: f32,
    }
    Eddy {
        waves: Vec3,
        phase: f32,
        sway: Vec3,
        steps: u32,
    }
}

impl Vortex {
    pub(super) fn new(scene: &Scene, origin: Origin, vortex: &scene::Vortex) -> Self {
        let axis = if scene.world.is_flat() { Vec3::Z } else { Vec3::from(vortex.axis).normalize_or(Vec3::Y) };
        let center = origin.to_local(scene.world.project(vortex.center));
        Self { center, radius: vortex.radius, axis, speed: vortex.speed }
    }
}

/// Waves that each sway across the way they run, and so gather nothing (Kraichnan's random flow).
pub(super) fn eddies(scene: &Scene, origin: Origin) -> [Eddy; EDDIES] {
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
