//! A white-bearded wildebeest, measured in centimeters as quadruped.rs says.

use glam::Vec3;

use super::loft::{Ring, Rings};
use super::quadruped::{Leg, Quadruped, pick};
use super::shapes::{painted, smoothstep};
use crate::mesh::body::{Mesh, Paint, Skin, Vertex, share};
use crate::render::bodies::Detail;

/// From the throat to the rump.
const TRUNK: [Ring; 13] = [
    [0.0, 119.0, 31.0, 0.0, 0.0],
    [0.0, 117.0, 38.0, 7.5, 12.0],
    [0.0, 114.0, 52.0, 9.0, 17.0],
    [0.0, 110.0, 67.0, 12.0, 24.0],
    [0.0, 106.0, 82.0, 18.0, 33.0],
    [0.0, 105.0, 98.0, 22.0, 37.0],
    [0.0, 100.5, 119.0, 25.0, 33.0],
    [0.0, 96.5, 142.0, 27.0, 28.5],
    [0.0, 99.0, 165.0, 23.5, 23.5],
    [0.0, 101.0, 185.0, 21.0, 20.5],
    [0.0, 100.0, 200.0, 16.0, 16.5],
    [0.0, 99.0, 207.0, 8.5, 10.0],
    [0.0, 99.0, 209.0, 0.0, 0.0],
];

/// It stands for the mane and the beard too.
const COARSE_TRUNK: [Ring; 4] = [
    [0.0, 110.0, 12.0, 0.0, 0.0],
    [0.0, 106.0, 80.0, 24.0, 45.0],
    [0.0, 98.0, 196.0, 28.0, 26.0],
    [0.0, 99.0, 212.0, 0.0, 0.0],
];

/// From the poll down to the broad muzzle.
const HEAD: [Ring; 9] = [
    [0.0, 134.0, 41.0, 0.0, 0.0],
    [0.0, 131.0, 39.0, 7.5, 7.5],
    [0.0, 121.0, 33.5, 10.5, 12.5],
    [0.0, 109.0, 27.0, 9.3, 14.0],
    [0.0, 99.0, 18.5, 7.0, 11.0],
    [0.0, 89.5, 12.0, 6.6, 8.2],
    [0.0, 83.0, 8.0, 8.0, 7.8],
    [0.0, 78.5, 5.5, 7.0, 6.0],
    [0.0, 77.0, 4.7, 0.0, 0.0],
];

/// It sweeps out and down, and then hooks up and in.
const HORN: [Ring; 7] = [
    [0.5, 132.0, 35.0, 4.0, 2.5],
    [7.0, 133.5, 35.0, 5.2, 4.0],
    [17.0, 130.0, 35.0, 4.0, 3.4],
    [27.0, 129.0, 33.5, 3.2, 2.9],
    [33.5, 135.5, 33.0, 2.4, 2.3],
    [32.0, 145.0, 35.0, 1.5, 1.5],
    [24.5, 152.0, 39.0, 0.0, 0.0],
];

const EAR: [Ring; 4] = [
    [7.0, 124.0, 41.0, 1.5, 1.8],
    [15.0, 121.5, 44.0, 1.4, 3.4],
    [22.0, 119.0, 46.0, 1.0, 2.8],
    [28.0, 117.0, 48.0, 0.0, 0.0],
];

const TAIL: [Ring; 6] = [
    [0.0, 113.0, 200.0, 3.0, 3.0],
    [0.0, 109.0, 210.0, 2.4, 2.4],
    [0.0, 94.0, 215.0, 2.8, 3.0],
    [0.0, 74.0, 216.0, 4.2, 4.8],
    [0.0, 54.0, 216.0, 3.4, 4.0],
    [0.0, 32.0, 215.0, 0.0, 0.0],
];

const FORELEG: Leg = Leg {
    rings: &[
        [10.0, 128.0, 98.0, 0.0, 0.0],
        [12.5, 116.0, 95.0, 7.0, 14.0],
        [14.5, 96.0, 90.0, 9.5, 17.0],
        [14.5, 77.0, 94.0, 7.2, 11.5],
        [13.5, 61.0, 93.0, 4.8, 6.6],
        [12.5, 46.0, 93.0, 3.1, 3.7],
        [12.3, 39.5, 92.4, 3.7, 4.3],
        [12.0, 33.0, 93.0, 2.5, 2.9],
        [11.7, 17.0, 93.5, 2.1, 2.5],
        [11.7, 11.0, 93.7, 3.0, 3.4],
        [11.7, 6.5, 92.0, 2.7, 3.0],
        [11.7, 0.5, 90.0, 4.1, 5.2],
        [11.7, 0.0, 90.0, 0.0, 0.0],
    ],
    joints: [[100.0, 92.0], [39.5, 92.8], [10.5, 93.5]],
    is_fore: true,
};

const HIND_LEG: Leg = Leg {
    rings: &[
        [9.0, 118.0, 186.0, 0.0, 0.0],
        [11.5, 110.0, 186.0, 8.0, 15.0],
        [13.5, 94.0, 186.0, 10.0, 20.5],
        [14.0, 77.0, 185.0, 7.8, 15.5],
        [13.5, 63.0, 191.5, 4.8, 8.6],
        [12.5, 52.0, 199.0, 2.9, 4.8],
        [12.3, 45.5, 202.5, 3.4, 5.4],
        [12.0, 38.0, 202.5, 2.5, 3.4],
        [12.0, 17.0, 201.0, 2.1, 2.6],
        [12.0, 11.0, 201.0, 3.0, 3.4],
        [12.0, 6.5, 199.3, 2.7, 3.0],
        [12.0, 0.5, 197.3, 3.9, 5.0],
        [12.0, 0.0, 197.3, 0.0, 0.0],
    ],
    joints: [[100.0, 187.0], [45.5, 201.5], [10.5, 201.0]],
    is_fore: false,
};

const MANE: [[[f32; 3]; 2]; 5] = [
    [[0.0, 127.0, 41.0], [0.0, 141.0, 43.0]],
    [[0.0, 129.0, 57.0], [0.0, 146.0, 61.0]],
    [[0.0, 135.0, 77.0], [0.0, 151.0, 83.0]],
    [[0.0, 139.0, 98.0], [0.0, 152.0, 106.0]],
    [[0.0, 132.0, 117.0], [0.0, 135.0, 124.0]],
];

const BEARD: [[[f32; 3]; 2]; 4] = [
    [[0.0, 88.0, 20.0], [0.0, 74.0, 23.0]],
    [[0.0, 103.0, 37.0], [0.0, 77.0, 38.0]],
    [[0.0, 100.0, 54.0], [0.0, 76.0, 56.0]],
    [[0.0, 84.0, 75.0], [0.0, 71.0, 76.0]],
];

const SLATE: Paint = Paint::new(0.125, 0.11, 0.1, 0.003);
const BROWN: Paint = Paint::new(0.15, 0.098, 0.058, 0.004);
const BLACK: Paint = Paint::new(0.011, 0.01, 0.01, 0.004);
const CREAM: Paint = Paint::new(0.42, 0.35, 0.25, 0.0);

fn coat(point: Vec3, facing: Vec3) -> Vertex {
    // The back is sun-bleached, and the belly dark.
    let body = (SLATE * (0.95 + 0.5 * facing.y)).lerp(BROWN, 0.45 * smoothstep(110.0, 190.0, point.z));
    let paint = body.lerp(BROWN, smoothstep(70.0, 40.0, point.y)).lerp(BLACK, smoothstep(9.0, 6.0, point.y));
    let stripes = 0.8 * smoothstep(160.0, 110.0, point.z) * smoothstep(80.0, 112.0, point.y);
    Vertex { markings: share(stripes), ..painted(Skin::Fur, paint) }
}

/// A black blaze runs from the forehead over the whole muzzle.
fn face(point: Vec3, facing: Vec3) -> Vertex {
    let blaze = smoothstep(0.0, 0.6, facing.dot(Vec3::new(0.0, 0.55, 0.83))).max(smoothstep(100.0, 90.0, point.y));
    painted(Skin::Fur, (0.8 * SLATE).lerp(BLACK, blaze))
}

fn horn(point: Vec3, _: Vec3) -> Vertex {
    painted(Skin::Bare, Paint::new(0.11, 0.1, 0.09, 0.05).lerp(2.0 * BLACK, smoothstep(12.0, 32.0, point.x)))
}

fn tail(point: Vec3, facing: Vec3) -> Vertex {
    if point.y > 105.0 { coat(point, facing) } else { black_hair(point, facing) }
}

fn black_hair(_: Vec3, _: Vec3) -> Vertex {
    painted(Skin::Fur, 1.3 * BLACK)
}

fn beard(point: Vec3, _: Vec3) -> Vertex {
    Vertex { thinness: share(0.4), ..painted(Skin::Fur, SLATE.lerp(CREAM, smoothstep(108.0, 86.0, point.y))) }
}

pub fn mesh(detail: Detail) -> Mesh {
    let mut body = Quadruped::new(220.0, 146.0);
    let trunk = match detail {
        Detail::Fine => body.tube(&TRUNK, Rings::Upright, [2, 16], coat),
        Detail::Medium => body.tube(&pick(&TRUNK, &[1, 3, 5, 7, 10, 12]), Rings::Upright, [1, 6], coat),
        Detail::Coarse => body.tube(&COARSE_TRUNK, Rings::Upright, [1, 6], coat),
    };
    add_head(&mut body, detail);
    body.join_neck([108.0, 92.0], 40.0);

    match detail {
        Detail::Fine => _ = body.tube(&TAIL, Rings::Bent, [2, 7], tail),
        Detail::Medium => _ = body.tube(&pick(&TAIL, &[0, 1, 3, 5]), Rings::Bent, [1, 3], tail),
        Detail::Coarse => body.fringe(
            &[[[0.0, 112.0, 207.0], [0.0, 40.0, 210.0]], [[0.0, 112.0, 209.0], [0.0, 40.0, 220.0]]],
            0,
            black_hair,
        ),
    }
    body.join_tail([112.0, 205.0], 45.0);

    for leg in [FORELEG, HIND_LEG] {
        match detail {
            Detail::Fine => {
                let legs = body.tube(leg.rings, Rings::Level, [2, 8], coat);
                body.blend(legs, trunk.clone());
            }
            Detail::Medium => _ = body.tube(&pick(leg.rings, &[0, 2, 4, 6, 9, 12]), Rings::Level, [1, 4], coat),
            Detail::Coarse => _ = body.tube(&pick(leg.rings, &[0, 2, 6, 12]), Rings::Level, [1, 3], coat),
        }
        body.join_legs(&leg);
    }
    body.finish()
}

/// With the mane and the beard.
fn add_head(body: &mut Quadruped, detail: Detail) {
    match detail {
        Detail::Fine => {
            body.tube(&HEAD, Rings::Bent, [2, 12], face);
            body.tube(&HORN, Rings::Sideways, [2, 6], horn);
            body.tube(&EAR, Rings::Sideways, [1, 6], face);
            body.ball([9.0, 120.5, 28.5], [1.7; 3], 6, |_, _| painted(Skin::Bare, Paint::new(0.01, 0.006, 0.004, 0.6)));
            body.fringe(&MANE, 11, black_hair);
            body.fringe(&BEARD, 11, beard);
        }
        Detail::Medium => {
            body.tube(&pick(&HEAD, &[0, 2, 4, 7, 8]), Rings::Bent, [1, 4], face);
            body.tube(&pick(&HORN, &[0, 3, 4, 6]), Rings::Sideways, [1, 3], horn);
            body.fringe(&[MANE[0], MANE[3], MANE[4]], 0, black_hair);
            body.fringe(&[BEARD[0], BEARD[1], BEARD[3]], 0, beard);
        }
        Detail::Coarse => _ = body.tube(&pick(&HEAD, &[0, 3, 8]), Rings::Bent, [1, 4], face),
    }
}
