//! What turns and alarms have in common: random numbers, ageing in stages, and directions rounded to a compass.

use std::f64::consts::TAU;

use glam::DVec3;

/// PCG's output function, as the kernels have it.
pub fn hash(value: u32) -> u32 {
    let state = value.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

/// Ten of a hash's bits, as a number from -1 to 1. Each of the three axes has its own.
pub fn random_on_axis(seed: u32, axis: u32) -> f64 {
    f64::from((hash(seed) >> (10 * axis)) % 1024) / 511.5 - 1.0
}

/// The freshness after the step `step`, for news that falls from `freshest` to 0 in `life` steps.
/// The stages follow the run's clock and not the boid's, so the same news is equally fresh to all.
pub fn aged(freshness: u32, freshest: u32, life: u32, step: u32) -> u32 {
    let stage_at = |step: u32| step * freshest / life;
    freshness.saturating_sub(stage_at(step + 1) - stage_at(step))
}

/// A level direction, rounded to the nearest point of a compass.
#[derive(Clone, Copy)]
pub struct Bearing {
    /// Counts from +x toward +z.
    pub point: u32,
    pub direction: DVec3,
    /// It lay so nearly halfway between two points that a GPU's arctangent may give the other.
    pub is_borderline: bool,
}

impl Bearing {
    pub fn of(direction: DVec3, points: u32) -> Self {
        let spacing = TAU / f64::from(points);
        let angle = direction.z.atan2(direction.x).rem_euclid(TAU);
        let nearest = (angle / spacing).round();
        let (z, x) = (nearest * spacing).sin_cos();
        Self {
            point: nearest as u32 % points,
            direction: DVec3::new(x, 0.0, z),
            is_borderline: (angle - nearest * spacing).abs() > 0.5 * spacing - 2e-5,
        }
    }
}
