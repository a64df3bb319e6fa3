//! A lioness, measured in centimeters as quadruped.rs says.

use glam::Vec3;

use super::loft::{Ring, Rings};
use super::quadruped::{Leg, Quadruped};
use super::shapes::{painted, smoothstep};
use crate::mesh::body::{Mesh, Paint, Skin, Vertex};
use crate::render::bodies::Detail;

/// From the nose to the rump.
const TRUNK: [Ring; 18] = [
    [0.0, 82.5, 0.6, 0.0, 0.0],
    [0.0, 82.4, 1.6, 3.8, 3.2],
    [0.0, 82.6, 5.0, 5.6, 4.7],
    [0.0, 83.4, 10.0, 6.0, 6.2],
    [0.0, 85.0, 14.5, 8.6, 9.4],
    [0.0, 86.0, 21.0, 11.4, 12.0],
    [0.0, 85.6, 29.0, 11.8, 12.8],
    [0.0, 83.0, 38.0, 10.6, 13.0],
    [0.0, 78.5, 49.0, 11.6, 16.0],
    [0.0, 73.0, 62.0, 14.5, 21.5],
    [0.0, 70.0, 75.0, 16.0, 25.0],
    [0.0, 67.5, 93.0, 17.0, 23.5],
    [0.0, 68.0, 113.0, 16.5, 21.0],
    [0.0, 71.5, 132.0, 14.5, 18.5],
    [0.0, 74.0, 148.0, 14.0, 16.0],
    [0.0, 74.0, 161.0, 11.0, 12.5],
    [0.0, 75.0, 168.0, 5.5, 7.0],
    [0.0, 76.0, 170.0, 0.0, 0.0],
];

const JAW: [Ring; 5] = [
    [0.0, 76.6, 2.6, 0.0, 0.0],
    [0.0, 76.2, 4.0, 3.0, 2.3],
    [0.0, 76.2, 8.0, 4.2, 3.0],
    [0.0, 77.5, 16.0, 5.8, 4.0],
    [0.0, 79.0, 27.0, 6.0, 4.0],
];

/// It hangs in a curve, and ends in a black tuft.
const TAIL: [Ring; 9] = [
    [0.0, 82.0, 158.0, 4.5, 4.5],
    [0.0, 79.0, 171.0, 3.4, 3.4],
    [0.0, 66.0, 183.0, 2.7, 2.7],
    [0.0, 50.0, 195.0, 2.3, 2.3],
    [0.0, 40.0, 210.0, 2.1, 2.1],
    [0.0, 39.0, 224.0, 1.9, 1.9],
    [0.0, 41.0, 229.5, 2.9, 2.9],
    [0.0, 44.0, 235.0, 3.0, 3.0],
    [0.0, 49.0, 240.0, 0.0, 0.0],
];

const FORELEG: Leg = Leg {
    rings: &[
        [6.0, 96.0, 73.0, 0.0, 0.0],
        [7.5, 90.0, 71.5, 5.0, 9.0],
        [10.5, 74.0, 66.0, 7.4, 14.0],
        [11.5, 57.0, 68.5, 7.0, 12.0],
        [11.0, 45.0, 70.5, 5.8, 8.6],
        [10.0, 32.0, 69.5, 4.8, 6.0],
        [9.3, 20.0, 69.0, 4.0, 4.6],
        [9.0, 14.5, 68.8, 4.2, 4.7],
        [9.0, 8.5, 67.5, 4.2, 4.7],
        [9.0, 4.5, 65.0, 5.5, 7.2],
        [9.0, 0.7, 64.5, 5.3, 7.2],
        [9.0, 0.0, 64.5, 0.0, 0.0],
    ],
    joints: [[82.0, 69.0], [24.0, 69.0], [8.0, 67.5]],
    simpler: [&[], &[]],
    is_fore: true,
};

const HIND_LEG: Leg = Leg {
    rings: &[
        [6.0, 88.0, 151.0, 0.0, 0.0],
        [7.5, 82.0, 151.5, 6.0, 12.0],
        [9.5, 68.0, 151.0, 8.0, 17.0],
        [10.5, 52.0, 149.0, 6.8, 14.5],
        [10.5, 40.0, 154.0, 4.8, 9.0],
        [10.0, 30.5, 162.0, 3.3, 5.4],
        [10.0, 24.5, 165.5, 3.5, 5.2],
        [10.0, 17.0, 165.0, 3.2, 3.9],
        [10.0, 8.5, 163.0, 3.6, 4.1],
        [10.0, 4.5, 160.5, 4.9, 6.7],
        [10.0, 0.7, 160.0, 4.8, 6.8],
        [10.0, 0.0, 160.0, 0.0, 0.0],
    ],
    joints: [[78.0, 152.0], [26.0, 164.5], [8.0, 163.0]],
    simpler: [&[], &[]],
    is_fore: false,
};

const TAWNY: Paint = Paint::new(0.46, 0.27, 0.11, 0.0);
const CREAM: Paint = Paint::new(0.72, 0.6, 0.42, 0.0);
const BLACK: Paint = Paint::new(0.014, 0.01, 0.008, 0.0);

const EYE: Vec3 = Vec3::new(5.3, 90.2, 13.9);

fn coat(point: Vec3, facing: Vec3) -> Vertex {
    let belly = smoothstep(-0.2, -0.85, facing.y);
    let inner_leg = smoothstep(-0.1, -0.9, facing.x) * smoothstep(55.0, 45.0, point.y) * smoothstep(7.5, 6.5, point.x);
    let lips = smoothstep(13.0, 6.0, point.z) * smoothstep(84.0, 80.5, point.y);
    let under_eye = smoothstep(3.0, 1.2, point.distance(EYE - 1.7 * Vec3::Y));
    let pale = belly.max(0.6 * inner_leg).max(lips).max(under_eye).max(0.35 * smoothstep(30.0, 4.0, point.y));
    let back = TAWNY * (1.0 - 0.28 * smoothstep(0.5, 1.0, facing.y));
    painted(Skin::Fur, back.lerp(CREAM, pale).lerp(BLACK, smoothstep(225.0, 229.0, point.z)))
}

/// It is white, with a black line where it meets the lips.
fn jaw(point: Vec3, facing: Vec3) -> Vertex {
    let lip = smoothstep(-0.1, 0.4, facing.y) * smoothstep(15.0, 11.0, point.z);
    painted(Skin::Fur, (1.1 * CREAM).lerp(BLACK, lip))
}

/// Dark in the hollow, and with a black bar behind.
fn ear(point: Vec3, facing: Vec3) -> Vertex {
    let middle = smoothstep(0.75, 0.98, facing.z.abs());
    let rim = if facing.z > 0.0 { CREAM } else { TAWNY };
    painted(Skin::Fur, rim.lerp(0.12 * TAWNY, middle * smoothstep(104.0, 100.0, point.y)))
}

fn eye(_: Vec3, facing: Vec3) -> Vertex {
    let toward_pupil = facing.dot(Vec3::new(0.45, 0.2, 0.87));
    let iris = smoothstep(0.55, 0.7, toward_pupil) * smoothstep(0.96, 0.9, toward_pupil);
    painted(Skin::Bare, BLACK.lerp(Paint::new(0.5, 0.26, 0.03, 0.1), iris))
}

pub fn mesh(detail: Detail) -> Mesh {
    let is_fine = detail == Detail::Fine;
    let (trunk_grid, grid, sides) = if is_fine { ([4, 40], [3, 18], 16) } else { ([1, 10], [1, 6], 6) };
    let mut body = Quadruped::new(240.0, 100.0);
    let trunk = body.tube(&TRUNK, Rings::Upright, trunk_grid, coat);
    body.tube(&JAW, Rings::Upright, grid, jaw);
    body.ball([9.2, 97.5, 28.0], [4.0, 4.6, 1.7], sides, ear);
    body.ball([0.0, 84.6, 1.7], [2.7, 1.5, 1.7], sides, |_, _| {
        painted(Skin::Bare, Paint::new(0.06, 0.025, 0.02, 0.02))
    });
    body.ball(EYE.into(), [1.6, 1.25, 1.6], sides, eye);
    body.join_neck([78.0, 62.0], 26.0);

    let tail = body.tube(&TAIL, Rings::Bent, grid, coat);
    body.blend(tail, trunk.clone());
    body.join_tail([81.0, 164.0], 70.0);

    for leg in [FORELEG, HIND_LEG] {
        let legs = body.tube(leg.rings, Rings::Level, grid, coat);
        body.blend(legs, trunk.clone());
        body.join_legs(&leg);
    }
    body.finish()
}
