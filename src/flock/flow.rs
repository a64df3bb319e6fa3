//! Turns a scene's vortices, turbulence and gusts into the numbers that the kernels read.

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

/// Rising and sinking air makes gusts this many times as strong vertically.
const UPDRAFT: f32 = 1.5;
/// The longest gust is this many times the shortest, so that some bend a small flock and some a large one.
const GUST_SPAN: f32 = 5.5;

pub(super) fn turbulence(scene: &Scene, origin: Origin) -> [Eddy; EDDIES as usize] {
    eddies(scene, origin, !scene.run.seed as u64, Vec3::splat(scene.flow.turbulence), |_, random| 0.35 + 0.5 * random)
}

pub(super) fn gusts(scene: &Scene, origin: Origin) -> [Eddy; EDDIES as usize] {
    let vertical = if scene.world.is_flat() { 1.0 } else { UPDRAFT };
    let wave_count = |index: usize, random: f32| 0.35 * GUST_SPAN.powf((index as f32 + random) / EDDIES as f32);
    let seed = (!scene.run.seed as u64).rotate_left(32);
    eddies(scene, origin, seed, scene.flow.gusts * Vec3::ONE.with_y(vertical), wave_count)
}

/// Kraichnan's random flow: a sum of transverse waves. Such waves have no divergence, so they do not gather the boids.
/// `strength` scales each axis, and at 1 gives a root mean square of 1. `wave_count` gives the number of waves in an
/// `eddy_size`, from an eddy's index and a random number from 0 to 1.
fn eddies(
    scene: &Scene,
    origin: Origin,
    seed: u64,
    strength: Vec3,
    wave_count: fn(usize, f32) -> f32,
) -> [Eddy; EDDIES as usize] {
    let (world, flow, mut random) = (&scene.world, &scene.flow, fastrand::Rng::with_seed(seed));
    std::array::from_fn(|index| {
        let [run, across] = [0; 2].map(|_| Vec3::from([0; 3].map(|_| random.f32())) - 0.5);
        let mut waves = world.project(run).normalize_or(Vec3::X) * wave_count(index, random.f32()) / flow.eddy_size;
        if world.wraps() {
            let whole = (waves * world.extent()).round();
            waves = if whole == Vec3::ZERO { Vec3::X } else { whole } / world.extent();
        }
        let sway = waves.normalize().cross(if world.is_flat() { Vec3::Z } else { across }).normalize_or_zero();
        let steps = scene.steps_in((flow.eddy_period * (1.0 + 2.0 * random.f32())).into()).max(1);
        let phase = random.f32() + waves.as_dvec3().dot(origin.0).fract() as f32;
        let advance = ((1_u64 << 32) / u64::from(steps)) as u32;
        Eddy { waves, phase, sway: sway * strength * (2.0 / EDDIES as f32).sqrt(), advance }
    })
}
