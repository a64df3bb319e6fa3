//! A common starling, in its spotted winter plumage.

use glam::{Mat3, Vec2, Vec3};

use super::bird::{Bird, Pose};
use super::loft::{Ring, Rings};
use super::shapes::{Eye, Section, painted, smoothstep, two_sided};
use crate::mesh::body::{Mesh, Paint, Skin, Vertex, WingPose, share};
use crate::render::bodies::Detail;
use crate::shaders::render::stand::PERCH_TILT;

const UPPER_BILL: [Section; 4] =
    [[0.0, 0.013, 0.0, 0.0], [0.03, 0.02, 0.0065, 0.005], [0.08, 0.027, 0.013, 0.01], [0.135, 0.031, 0.021, 0.016]];
const LOWER_BILL: [Section; 3] = [[0.006, 0.011, 0.0, 0.0], [0.07, 0.013, 0.011, 0.006], [0.14, 0.01, 0.022, 0.012]];

const TRUNK: [Section; 11] = [
    [0.078, 0.028, 0.0, 0.0],
    [0.11, 0.025, 0.02, 0.023],
    [0.15, 0.03, 0.044, 0.049],
    [0.205, 0.03, 0.06, 0.066],
    [0.275, 0.011, 0.07, 0.074],
    [0.36, -0.011, 0.098, 0.099],
    [0.47, -0.019, 0.107, 0.108],
    [0.59, -0.013, 0.093, 0.09],
    [0.71, -0.002, 0.067, 0.054],
    [0.82, 0.005, 0.052, 0.024],
    [0.89, 0.006, 0.025, 0.0],
];

const TAIL_END: Section = [0.9, 0.006, 0.0, 0.0];

const PURPLE: Paint = Paint::new(0.034, 0.022, 0.046, 0.5);
const GREEN: Paint = Paint::new(0.017, 0.036, 0.03, 0.5);
const BROWN: Paint = Paint::new(0.036, 0.029, 0.025, 0.05);
const GRAY_BROWN: Paint = Paint::new(0.095, 0.078, 0.064, 0.02);
const YELLOW: Paint = Paint::new(0.7, 0.5, 0.07, 0.02);

const EYE: Eye = Eye {
    place: [0.163, 0.3],
    radius: 0.0125,
    rings: &[(0.85, Paint::new(0.004, 0.003, 0.002, 0.6)), (1.0, Paint::new(0.2, 0.17, 0.14, 0.02))],
    sides: 10,
};

const BIRD: Bird = Bird {
    shoulder: Vec2::new(0.035, 0.305),
    height: 0.036,
    hand_length: 0.2,
    chords: [0.4, 0.36, 0.45],
    thickness: 0.024,
    feather_width: 0.064,
    tail: [0.73, 0.99, 1.005],
    poses: [
        Pose { wrist: Vec2::new(0.33, 0.255), hand: 80.0, primaries: [10.0, 71.0], tail_fan: 11.0, tail_drop: 0.0 },
        Pose { wrist: Vec2::new(0.26, 0.24), hand: 48.0, primaries: [3.0, 34.0], tail_fan: 6.0, tail_drop: 0.0 },
        Pose { wrist: Vec2::new(0.135, 0.31), hand: 8.0, primaries: [-11.0, -9.0], tail_fan: 2.0, tail_drop: 0.0 },
        Pose { wrist: Vec2::new(0.34, 0.235), hand: 90.0, primaries: [12.0, 86.0], tail_fan: 44.0, tail_drop: 14.0 },
    ],
    coverts,
    flight_feathers,
    tail_feathers,
};

fn plumage(back: f32, up: f32) -> Vertex {
    let gloss = PURPLE.lerp(GREEN, smoothstep(0.26, 0.42, back + 0.05 * up) * (1.0 - 0.6 * smoothstep(0.5, 0.7, back)));
    // The spots are fine on the head, and boldest on the belly.
    let markings = smoothstep(0.13, 0.2, back) * (0.45 + 0.55 * smoothstep(0.22, 0.45, back));
    Vertex { markings: share(markings), ..painted(Skin::SpottedPlumage, gloss) }
}

fn bill(back: f32, toward_gape: f32) -> Vertex {
    let shade = smoothstep(0.06, 0.12, back).max(0.8 * smoothstep(-0.3, 0.5, toward_gape));
    painted(Skin::Bare, YELLOW.lerp(BROWN, shade))
}

fn coverts(out: f32, along: f32) -> Vertex {
    let above =
        GREEN.lerp(PURPLE, 0.6 * smoothstep(0.1, 0.5, along)).lerp(BROWN, smoothstep(0.5, 1.1, out + 0.5 * along));
    let markings = share(0.12 + 0.4 * smoothstep(0.25, 0.0, along) * smoothstep(0.7, 0.3, out));
    Vertex { markings, ..two_sided(Skin::SpottedPlumage, [above, (0.7 * GRAY_BROWN).lerp(GRAY_BROWN, along)]) }
}

fn flight_feathers(out: f32, along: f32) -> Vertex {
    let paints =
        [BROWN.lerp(GREEN, 0.5 * smoothstep(0.6, 0.3, out)), GRAY_BROWN].map(|paint| paint * (1.2 - 0.4 * along));
    Vertex { thinness: share(smoothstep(0.45, 1.0, along)), ..two_sided(Skin::FringedFeather, paints) }
}

fn tail_feathers(along: f32) -> Vertex {
    Vertex { thinness: share(0.6 * along), ..two_sided(Skin::FringedFeather, [BROWN, 0.7 * GRAY_BROWN]) }
}

pub fn mesh(detail: Detail) -> Mesh {
    let mut mesh = Mesh::default();
    match detail {
        Detail::Fine => {
            mesh.trunk(&TRUNK, [2, 16], plumage);
            // Each mandible darkens where it meets the other.
            mesh.trunk(&UPPER_BILL, [1, 6], |back, up| bill(back, -up));
            mesh.trunk(&LOWER_BILL, [1, 6], bill);
            let foot = [
                [0.62, -0.088, 0.0, 0.0],
                [0.68, -0.068, 0.016, 0.009],
                [0.76, -0.04, 0.017, 0.009],
                [0.8, -0.024, 0.0, 0.0],
            ];
            mesh.trunk(&foot, [1, 4], |_, _| painted(Skin::Bare, Paint::new(0.1, 0.05, 0.035, 0.0)));
            mesh.eyes(&TRUNK, &EYE);
        }
        Detail::Medium => {
            mesh.trunk(&[UPPER_BILL[0], TRUNK[1], TRUNK[3], TRUNK[6], TRUNK[8], TAIL_END], [1, 6], |back, up| {
                if back < 0.1 { painted(Skin::Bare, YELLOW) } else { plumage(back, up) }
            })
        }
        Detail::Coarse => mesh.trunk(&[[0.04, 0.02, 0.0, 0.0], [0.44, 0.0, 0.125, 0.125], TAIL_END], [1, 4], plumage),
    }
    BIRD.add_to(&mut mesh, detail);
    mesh
}

/// With a perched pose, and legs that are hidden in the trunk in every other.
pub fn mesh_that_perches(detail: Detail) -> Mesh {
    let mut mesh = mesh(detail);
    BIRD.perch(&mut mesh, &TRUNK);
    let first = mesh.vertices.len();
    mesh.mirrored(|mesh| add_leg(mesh, detail));
    let nose_down = Mat3::from_rotation_x(PERCH_TILT);
    for vertex in &mut mesh.vertices[first..] {
        let standing = nose_down * vertex.position;
        (vertex.position, vertex.normal) = (Vec3::ZERO, nose_down * vertex.normal);
        vertex.set_position_in(WingPose::Perched, standing);
    }
    mesh
}

/// As it stands on level ground, under a trunk that is tilted nose up.
fn add_leg(mesh: &mut Mesh, detail: Detail) {
    const LEG: [Ring; 5] = [
        [0.04, -0.06, 0.52, 0.04, 0.055],
        [0.043, -0.135, 0.547, 0.023, 0.03],
        [0.044, -0.185, 0.565, 0.009, 0.011],
        [0.044, -0.24, 0.535, 0.007, 0.008],
        [0.044, -0.295, 0.505, 0.008, 0.01],
    ];
    let scaly = painted(Skin::Bare, Paint::new(0.3, 0.13, 0.085, 0.02));
    let look = |point: Vec3, _: Vec3| if point.y > -0.17 { painted(Skin::Bare, BROWN) } else { scaly };
    match detail {
        Detail::Fine => mesh.loft(&LEG, Rings::Level, [1, 6], look),
        Detail::Medium => return mesh.loft(&[LEG[0], LEG[2], LEG[4]], Rings::Level, [1, 3], look),
        Detail::Coarse => return,
    }
    let [out, height, back, ..] = LEG[4];
    for [aside, ahead] in [[-0.035, 0.07], [0.005, 0.095], [0.045, 0.065], [0.0, -0.06]] {
        let toe = [[out, height, back, 0.007, 0.006], [out + aside, height - 0.004, back - ahead, 0.003, 0.002]];
        mesh.loft(&toe, Rings::Bent, [1, 4], look);
    }
}
