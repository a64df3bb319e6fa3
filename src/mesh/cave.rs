//! The built-in mesh `cave`: a limestone outcrop 60 m wide, with a mouth 20 m wide that opens toward +x at the origin.

use std::f32::consts::PI;

use glam::{IVec3, UVec2, Vec3};

use super::noise::noise;

/// Arches from the back of the tunnel, out round its lip, and back over the top. Each has its x, its half-width and its height.
const ARCHES: [[f32; 3]; 12] = [
    [-24.0, 0.0, 0.0],
    [-23.0, 6.0, 4.5],
    [-12.0, 8.5, 6.0],
    [-3.0, 9.0, 6.5],
    [1.0, 10.5, 7.8],
    [2.5, 14.0, 10.5],
    [1.0, 19.0, 13.5],
    [-3.0, 25.0, 15.5],
    [-14.0, 30.0, 16.5],
    [-28.0, 27.0, 13.0],
    [-40.0, 17.0, 6.0],
    [-47.0, 0.0, 0.0],
];
/// The arch at which the tunnel ends.
const LIP: f32 = 4.0;
const CELLS_BETWEEN_ARCHES: u32 = 14;
/// Round an arch, and along all of them.
pub(super) const CELLS: UVec2 = UVec2::new(140, CELLS_BETWEEN_ARCHES * (ARCHES.len() as u32 - 1));
/// Its foot reaches this far down, so that it can stand on uneven ground.
const FOOTING: f32 = 5.0;
const LIMESTONE: Vec3 = Vec3::new(0.5, 0.43, 0.34);
const SCRUB: Vec3 = Vec3::new(0.09, 0.1, 0.04);

/// `along` counts arches, and `round` goes from 0 at one foot to 1 at the other.
fn smooth_point(along: f32, round: f32) -> Vec3 {
    let arch = |offset: i32| Vec3::from(ARCHES[(along as i32 + offset).clamp(0, ARCHES.len() as i32 - 1) as usize]);
    let ([before, from, to, after], t) = ([-1, 0, 1, 2].map(arch), along.fract());
    let bend = 2.0 * before - 5.0 * from + 4.0 * to - after;
    let [x, half_width, height] =
        (from + 0.5 * t * (to - before + t * (bend + t * (3.0 * (from - to) + after - before)))).into();
    let (sine, cosine) = (PI * round).sin_cos();
    // Its sides curve forward, as those of a sinkhole do.
    let z = 1.1 * half_width * cosine;
    Vec3::new(x + 0.004 * z * z, (height + FOOTING) * sine.max(0.0).powf(0.8) - FOOTING, z)
}

fn rough_point(along: f32, round: f32) -> Vec3 {
    let point = smooth_point(along, round);
    let field = |scale: Vec3, shift: f32| noise(point / scale + shift, IVec3::splat(1024));
    let lumps = |size: f32| Vec3::from([0.0, 17.3, 41.7].map(|shift| field(Vec3::splat(size), shift))) * size;
    // Beds of harder rock stand out as ledges.
    let ledges = Vec3::from([5.1, 29.4, 63.2].map(|shift| field(Vec3::new(11.0, 0.8, 11.0), shift))).with_y(0.0);
    point + 0.17 * lumps(11.0) + 0.2 * lumps(3.7) + 0.17 * lumps(1.3) + 0.9 * ledges
}

/// The position and the color at a corner of the cells.
pub(super) fn point_at(node: UVec2) -> (Vec3, Vec3) {
    let (along, round) = (node.y as f32 / CELLS_BETWEEN_ARCHES as f32, node.x as f32 / CELLS.x as f32);
    let position = rough_point(along, round);
    let patches = noise(position / 2.3, IVec3::splat(1024));
    let growth = ((along - 6.3 + 0.9 * patches) * (PI * round).sin()).clamp(0.0, 1.0);
    // Nothing casts a shadow, so the tunnel is painted dark.
    let daylight = (1.6 * (along - LIP - 0.6)).exp().min(1.0);
    (position, daylight * (1.0 + 0.2 * patches) * LIMESTONE.lerp(SCRUB, growth))
}
