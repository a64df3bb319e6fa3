//! Value noise, for the land and the rock that are made by code. Saved scenes rely on its exact values.

use glam::{IVec3, Vec3};

fn lattice_value(node: IVec3) -> f32 {
    let [x, y, z] = node.as_uvec3().to_array();
    let mixed = x.wrapping_mul(1_597_334_677) ^ y.wrapping_mul(3_812_015_801) ^ z.wrapping_mul(2_798_796_415);
    ((mixed ^ mixed >> 15).wrapping_mul(2_246_822_519) >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// From -1 to 1, with features about 1 across. It repeats after `period` along each axis.
pub(super) fn noise(point: Vec3, period: IVec3) -> f32 {
    let within = point - point.floor();
    // With no jump in its curvature, which would show as creases in the light.
    let blend = within * within * within * (within * (6.0 * within - 15.0) + 10.0);
    let corner = |bits: i32| {
        let step = (IVec3::splat(bits) >> IVec3::new(0, 1, 2)) & 1;
        let weight = Vec3::select(step.cmpeq(IVec3::ONE), blend, 1.0 - blend).element_product();
        weight * lattice_value((point.floor().as_ivec3() + step).rem_euclid(period))
    };
    (0..8).map(corner).sum()
}
