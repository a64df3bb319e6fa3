//! A lioness, measured in centimeters as quadruped.rs says.

use glam::Vec3;

use super::loft::{Ring, Rings};
use super::quadruped::{Leg, Quadruped};
use super::shapes::{painted, smoothstep};
use crate::mesh::body::{Mesh, Paint, Skin, Vertex};
use crate::render::bodies::Detail;

/// From the nose to the rump.
const TRUNK: [Ring; 18] = [
    [0.0, 79.0, 1.6, 0.0, 0.0],
    [0.0, 79.0, 2.4, 3.6, 4.0],
    [0.0, 79.0, 6.0, 5.0, 6.2],
    [0.0, 79.2, 10.5, 5.8, 8.4],
    [0.0, 80.0, 14.5, 8.8, 10.8],
    [0.0, 80.6, 20.5, 11.8, 12.8],
    [0.0, 80.8, 29.0, 12.8, 13.8],
    [0.0, 80.6, 38.0, 10.2, 12.4],
    [0.0, 77.0, 49.0, 11.2, 15.2],
    [0.0, 72.5, 62.0, 14.5, 21.5],
    [0.0, 70.0, 75.0, 16.0, 25.0],
    [0.0, 67.5, 93.0, 17.0, 23.5],
    [0.0, 68.0, 113.0, 16.5, 21.0],
    [0.0, 71.5, 132.0, 14.5, 18.5],
    [0.0, 74.0, 148.0, 14.0, 16.0],
    [0.0, 74.0, 161.0, 11.0, 12.5],
    [0.0, 75.0, 168.0, 5.5, 7.0],
    [0.0, 76.0, 170.0, 0.0, 0.0],
];

/// A triangle, with its point down.
const NOSE: [Ring; 5] = [
    [0.0, 83.3, 3.0, 0.0, 0.0],
    [0.0, 82.7, 2.6, 3.2, 1.7],
    [0.0, 81.5, 2.0, 2.7, 1.6],
    [0.0, 79.8, 1.6, 0.5, 1.0],
    [0.0, 76.0, 2.0, 0.15, 0.7],
];

const EAR: [Ring; 5] = [
    [7.6, 86.5, 30.5, 3.6, 4.6],
    [9.6, 91.0, 30.0, 4.5, 3.2],
    [11.0, 94.6, 29.3, 4.0, 1.9],
    [11.8, 97.0, 28.8, 2.4, 1.0],
    [12.0, 97.7, 28.7, 0.0, 0.0],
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
        [4.0, 92.5, 73.0, 0.0, 0.0],
        [6.0, 89.5, 71.5, 5.2, 9.0],
        [10.5, 74.0, 66.0, 7.4, 14.0],
        [11.5, 57.0, 68.5, 7.0, 12.0],
        [11.0, 45.0, 70.5, 5.8, 8.6],
        [10.0, 32.0, 69.5, 4.8, 6.0],
        [9.3, 20.0, 69.0, 4.0, 4.6],
        [9.0, 14.5, 68.8, 4.2, 4.7],
        [9.0, 8.5, 67.5, 4.2, 4.7],
        [9.0, 4.5, 65.6, 5.4, 6.5],
        [9.0, 0.9, 65.2, 5.0, 6.2],
        [9.0, 0.0, 64.5, 0.0, 0.0],
    ],
    joints: [[82.0, 69.0], [24.0, 69.0], [8.0, 67.5]],
    is_fore: true,
};

const HIND_LEG: Leg = Leg {
    rings: &[
        [4.0, 86.0, 151.0, 0.0, 0.0],
        [7.5, 82.0, 151.5, 6.0, 12.0],
        [9.5, 68.0, 151.0, 8.0, 17.0],
        [10.5, 52.0, 149.0, 6.8, 14.5],
        [10.5, 40.0, 154.0, 4.8, 9.0],
        [10.0, 30.5, 162.0, 3.3, 5.4],
        [10.0, 24.5, 165.5, 3.5, 5.2],
        [10.0, 17.0, 165.0, 3.2, 3.9],
        [10.0, 8.5, 163.0, 3.6, 4.1],
        [10.0, 4.5, 161.0, 4.8, 6.0],
        [10.0, 0.9, 160.5, 4.5, 5.9],
        [10.0, 0.0, 160.0, 0.0, 0.0],
    ],
    joints: [[78.0, 152.0], [26.0, 164.5], [8.0, 163.0]],
    is_fore: false,
};

const TAWNY: Paint = Paint::new(0.44, 0.265, 0.115, 0.0);
const CREAM: Paint = Paint::new(0.72, 0.6, 0.42, 0.0);
const BLACK: Paint = Paint::new(0.014, 0.01, 0.008, 0.0);

const EYE: Vec3 = Vec3::new(5.4, 86.3, 14.3);

fn coat(point: Vec3, facing: Vec3) -> Vertex {
    let belly = smoothstep(-0.2, -0.85, facing.y);
    let inner_leg = smoothstep(-0.1, -0.9, facing.x) * smoothstep(55.0, 45.0, point.y) * smoothstep(7.5, 6.5, point.x);
    let lips = smoothstep(12.0, 4.0, point.z) * smoothstep(81.0, 77.0, point.y);
    let under_eye = 0.8 * smoothstep(3.2, 1.4, point.distance(EYE + Vec3::new(0.4, -1.8, -0.6)));
    let pale = belly.max(0.5 * inner_leg).max(lips).max(under_eye).max(0.2 * smoothstep(30.0, 4.0, point.y));
    let back = TAWNY * (1.0 - 0.32 * smoothstep(0.4, 1.0, facing.y));
    // A dark line runs from the corner of the eye down the side of the nose.
    let tear = 0.55 * smoothstep(2.0, 0.6, point.distance(EYE + Vec3::new(-1.2, -0.8, -2.0)));
    let mouth = smoothstep(75.4, 74.6, point.y) * smoothstep(13.0, 9.0, point.z);
    let tuft = smoothstep(225.0, 229.0, point.z);
    painted(Skin::Fur, back.lerp(CREAM, pale).lerp(BLACK, tear.max(mouth).max(tuft)))
}

fn chin(point: Vec3, facing: Vec3) -> Vertex {
    let lip = smoothstep(0.35, 0.7, facing.y) * smoothstep(16.0, 12.0, point.z);
    painted(Skin::Fur, CREAM.lerp(BLACK, lip))
}

/// Dark in the hollow, and with a black bar behind.
fn ear(point: Vec3, facing: Vec3) -> Vertex {
    let middle = smoothstep(0.6, 0.92, facing.z.abs()) * smoothstep(97.0, 94.5, point.y);
    let (rim, dark) = if facing.z > 0.0 { (TAWNY.lerp(CREAM, 0.5), 0.3 * TAWNY) } else { (TAWNY, BLACK) };
    painted(Skin::Fur, rim.lerp(dark, middle))
}

fn eye(_: Vec3, facing: Vec3) -> Vertex {
    let toward_pupil = facing.dot(Vec3::new(0.45, 0.15, 0.88));
    let iris = smoothstep(0.72, 0.82, toward_pupil) * smoothstep(0.98, 0.94, toward_pupil);
    painted(Skin::Bare, BLACK.lerp(Paint::new(0.42, 0.2, 0.025, 0.1), iris))
}

pub fn mesh(detail: Detail) -> Mesh {
    let is_fine = detail == Detail::Fine;
    let (trunk_grid, grid, sides) = if is_fine { ([4, 40], [3, 18], 24) } else { ([1, 10], [1, 6], 6) };
    let mut body = Quadruped::new(240.0, 100.0);
    let trunk = body.tube(&TRUNK, Rings::Upright, trunk_grid, coat);
    let lips = body.ball([2.7, 77.4, 7.2], [3.8, 4.0, 6.4], sides, coat);
    let brows = body.ball([4.9, 87.8, 17.2], [3.2, 1.9, 4.6], sides, coat);
    body.blend(lips, trunk.clone());
    body.blend(brows, trunk.clone());
    body.ball([0.0, 72.4, 11.5], [4.5, 3.9, 9.0], sides, chin);
    body.tube(&EAR, Rings::Bent, grid, ear);
    body.tube(&NOSE, Rings::Level, grid, |_, _| painted(Skin::Bare, Paint::new(0.05, 0.022, 0.018, 0.01)));
    body.ball(EYE.into(), [1.9, 1.3, 1.6], sides, eye);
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
