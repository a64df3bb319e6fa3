//! An adult peregrine falcon.

use glam::Vec2;

use super::bird::{Bird, Pose};
use super::shapes::{Eye, Section, painted, smoothstep, two_sided};
use crate::mesh::body::{Mesh, Paint, Skin, Vertex, share};
use crate::render::bodies::Detail;

const TRUNK: [Section; 12] = [
    [0.026, 0.018, 0.0, 0.0],
    [0.03, 0.018, 0.019, 0.023],
    [0.046, 0.02, 0.04, 0.044],
    [0.078, 0.02, 0.059, 0.061],
    [0.13, 0.013, 0.07, 0.07],
    [0.19, 0.0, 0.086, 0.082],
    [0.28, -0.016, 0.108, 0.099],
    [0.38, -0.022, 0.112, 0.102],
    [0.5, -0.016, 0.095, 0.085],
    [0.63, -0.008, 0.069, 0.054],
    [0.73, -0.002, 0.052, 0.026],
    [0.81, -0.004, 0.02, 0.0],
];

const SLATE: Paint = Paint::new(0.085, 0.105, 0.14, 0.02);
const WHITE: Paint = Paint::new(0.82, 0.78, 0.69, 0.0);
const BUFF: Paint = Paint::new(0.74, 0.66, 0.53, 0.0);
const PALE_GRAY: Paint = Paint::new(0.56, 0.55, 0.53, 0.0);
const DARK: Paint = Paint::new(0.016, 0.018, 0.024, 0.02);
const YELLOW: Paint = Paint::new(0.85, 0.56, 0.04, 0.02);
const PALE_YELLOW: Paint = Paint::new(0.5, 0.38, 0.08, 0.02);
const HORN: Paint = Paint::new(0.2, 0.24, 0.3, 0.1);

const EYE: Eye = Eye {
    place: [0.06, 0.34],
    radius: 0.0145,
    rings: &[
        (0.45, Paint::new(0.002, 0.002, 0.002, 0.6)),
        (0.87, Paint::new(0.02, 0.01, 0.005, 0.6)),
        (1.0, PALE_YELLOW),
    ],
    sides: 20,
};

const BIRD: Bird = Bird {
    shoulder: Vec2::new(0.035, 0.225),
    height: 0.034,
    hand_length: 0.24,
    chords: [0.39, 0.35, 0.57],
    thickness: 0.028,
    feather_width: 0.072,
    tail: [0.66, 1.0, 0.98],
    poses: [
        Pose { wrist: Vec2::new(0.42, 0.155), hand: 79.0, primaries: [10.0, 66.0], tail_fan: 5.0, tail_drop: 0.0 },
        Pose { wrist: Vec2::new(0.33, 0.135), hand: 46.0, primaries: [3.0, 32.0], tail_fan: 2.5, tail_drop: 0.0 },
        Pose { wrist: Vec2::new(0.15, 0.235), hand: 6.0, primaries: [-12.0, -10.0], tail_fan: 0.5, tail_drop: 0.0 },
        Pose { wrist: Vec2::new(0.43, 0.135), hand: 87.0, primaries: [12.0, 80.0], tail_fan: 42.0, tail_drop: 10.0 },
    ],
    coverts,
    flight_feathers,
    tail_feathers,
};

fn plumage(back: f32, up: f32) -> Vertex {
    let belly = WHITE
        .lerp(BUFF, smoothstep(0.17, 0.3, back))
        .lerp(PALE_GRAY, smoothstep(-0.8, 0.0, up) * smoothstep(0.25, 0.4, back));
    let upper_side = smoothstep(0.12, 0.34, up);
    // The rump is paler than the mantle.
    let body = belly.lerp(SLATE * (0.6 + 0.9 * smoothstep(0.2, 0.7, back)), upper_side);
    // The hood comes down in a broad moustache below the eye. Behind that, the white of the throat reaches up.
    let moustache = (1.0 - ((back - 0.07 + 0.03 * up) / 0.036).powi(2)).max(0.0).powi(2);
    let nape = smoothstep(0.115, 0.19, back);
    let edge = 0.02 - 0.85 * moustache - 0.2 * nape * smoothstep(0.26, 0.19, back);
    let hood = smoothstep(edge - 0.13, edge + 0.1, up) * smoothstep(0.27, 0.17, back);
    let markings = smoothstep(0.17, 0.33, back) * (1.0 - 0.55 * upper_side);
    Vertex { markings: share(markings), ..painted(Skin::BarredPlumage, body.lerp(DARK, hood)) }
}

fn coverts(out: f32, along: f32) -> Vertex {
    let above = SLATE * (0.65 + 0.9 * along) * (1.0 - 0.5 * smoothstep(0.5, 1.0, out));
    let below = WHITE.lerp(PALE_GRAY, smoothstep(0.2, 0.55, along)) * (0.65 + 0.3 * smoothstep(0.0, 0.3, out));
    Vertex { markings: share(0.95 - 0.3 * along), ..two_sided(Skin::BarredPlumage, [above, below]) }
}

fn flight_feathers(out: f32, along: f32) -> Vertex {
    let tip = smoothstep(0.68, 0.96, along) * (0.6 + 0.38 * smoothstep(0.5, 0.8, out));
    let paints =
        [SLATE.lerp(DARK, 0.2 + 0.6 * smoothstep(0.4, 0.8, out)), 0.8 * PALE_GRAY].map(|paint| paint.lerp(DARK, tip));
    Vertex {
        markings: share(0.75),
        thinness: share(0.7 * smoothstep(0.45, 1.0, along)),
        ..two_sided(Skin::BarredFeather, paints)
    }
}

/// It ends in a dark band and a white tip.
fn tail_feathers(along: f32) -> Vertex {
    let banded = |paint: Paint| {
        paint.lerp(DARK, 0.85 * smoothstep(0.6, 0.87, along)).lerp(WHITE, smoothstep(0.945, 0.975, along))
    };
    let paints = [1.7 * SLATE, 0.85 * PALE_GRAY].map(banded);
    Vertex { markings: share(0.85), thinness: share(along), ..two_sided(Skin::BarredFeather, paints) }
}

fn add_beak(mesh: &mut Mesh) {
    let upper = [
        [0.0, 0.026, 0.05, 0.022],
        [0.0, 0.026, 0.024, 0.018],
        [0.0, 0.02, 0.007, 0.013],
        [0.0, 0.005, -0.002, 0.007],
        [0.0, -0.014, 0.001, 0.0],
    ];
    let color = |along: f32| YELLOW.lerp(HORN, smoothstep(0.22, 0.32, along)).lerp(DARK, smoothstep(0.45, 0.8, along));
    mesh.limb(&upper, |along| painted(Skin::Bare, color(along)));
    let lower = [[0.0, 0.006, 0.046, 0.013], [0.0, 0.006, 0.024, 0.009], [0.0, 0.007, 0.009, 0.0]];
    mesh.limb(&lower, |along| painted(Skin::Bare, color(0.7 * along)));
}

/// A ridge shades the eye, and the gape runs back below it.
fn add_face(mesh: &mut Mesh) {
    let brow =
        [[0.017, 0.042, 0.04, 0.0], [0.033, 0.05, 0.055, 0.007], [0.042, 0.052, 0.072, 0.007], [0.046, 0.05, 0.1, 0.0]];
    mesh.limb(&brow, |_| painted(Skin::Bare, DARK));
    let gape = [[0.011, 0.011, 0.024, 0.002], [0.025, 0.01, 0.036, 0.0028], [0.039, 0.007, 0.048, 0.0]];
    mesh.limb(&gape, |_| painted(Skin::Bare, PALE_YELLOW));
}

/// The feet are clenched, and held back under the tail.
fn add_foot(mesh: &mut Mesh) {
    let thigh = [
        [0.035, -0.055, 0.45, 0.02],
        [0.034, -0.056, 0.53, 0.035],
        [0.027, -0.056, 0.6, 0.023],
        [0.022, -0.055, 0.655, 0.004],
    ];
    mesh.limb(&thigh, |along| plumage(0.45 + 0.2 * along, -0.8));
    let leg = [[0.024, -0.057, 0.62, 0.009], [0.022, -0.056, 0.65, 0.008], [0.02, -0.052, 0.675, 0.007]];
    mesh.limb(&leg, |_| painted(Skin::Bare, YELLOW));
    for aside in [-0.01, 0.0, 0.01] {
        let toe = [
            [0.02, -0.055, 0.665, 0.006],
            [0.02 + aside, -0.052, 0.692, 0.0048],
            [0.02 + 1.2 * aside, -0.044, 0.716, 0.0042],
            [0.02 + aside, -0.027, 0.725, 0.0],
        ];
        mesh.limb(&toe, |along| painted(Skin::Bare, YELLOW.lerp(DARK, smoothstep(0.62, 0.72, along))));
    }
}

/// It has all its feathers at any level of detail.
pub fn mesh(detail: Detail) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.trunk(&TRUNK, if detail == Detail::Fine { [9, 72] } else { [3, 20] }, plumage);
    add_beak(&mut mesh);
    if detail == Detail::Fine {
        mesh.eyes(&TRUNK, &EYE);
        mesh.mirrored(add_face);
        mesh.mirrored(add_foot);
    }
    BIRD.add_to(&mut mesh, Detail::Fine);
    mesh
}
