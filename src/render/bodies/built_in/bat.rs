//! A free-tailed bat. Places on a wing are (how far out from the middle, how far back from the nose).

use glam::{FloatExt, Vec2, Vec3};

use super::loft::{Ring, Rings};
use super::shapes::{Form, from_nose, painted, smoothstep};
use crate::mesh::body::{Mesh, Paint, Skin, Vertex, share};
use crate::render::bodies::Detail;

const TRUNK: [Ring; 10] = [
    [0.0, 0.0, 0.0, 0.0, 0.0],
    [0.0, -0.002, 0.012, 0.03, 0.02],
    [0.0, 0.0, 0.06, 0.048, 0.036],
    [0.0, 0.008, 0.12, 0.074, 0.062],
    [0.0, 0.004, 0.19, 0.078, 0.066],
    [0.0, -0.008, 0.29, 0.122, 0.098],
    [0.0, -0.008, 0.41, 0.12, 0.096],
    [0.0, 0.0, 0.54, 0.09, 0.07],
    [0.0, 0.012, 0.64, 0.046, 0.036],
    [0.0, 0.02, 0.68, 0.0, 0.0],
];

/// Broad and round, and tipped forward over the eyes.
const EAR: [Ring; 5] = [
    [0.045, 0.03, 0.135, 0.035, 0.022],
    [0.066, 0.08, 0.12, 0.056, 0.02],
    [0.082, 0.125, 0.1, 0.052, 0.012],
    [0.092, 0.16, 0.082, 0.03, 0.006],
    [0.096, 0.172, 0.075, 0.0, 0.0],
];

/// Its last half is free of the membrane.
const TAIL: [Ring; 3] =
    [[0.0, HEIGHT, 0.62, 0.016, 0.016], [0.0, HEIGHT, 0.84, 0.011, 0.011], [0.0, 0.01, 1.0, 0.004, 0.004]];

/// Of the wings.
const HEIGHT: f32 = 0.025;
const SHOULDER: Vec2 = Vec2::new(0.07, 0.26);
/// The edge of the wing along the body, from the neck by the hip to the ankle.
const FLANK: Spar = [Vec2::new(0.06, 0.19), Vec2::new(0.075, 0.56), Vec2::new(0.19, 0.77)];
/// The middle of the membrane between the legs.
const SPINE: Spar = [Vec2::new(0.0, 0.19), Vec2::new(0.0, 0.56), Vec2::new(0.0, 0.86)];

/// A line with one joint, along which a membrane is held.
type Spar = [Vec2; 3];

struct Pose {
    elbow: [f32; 2],
    wrist: [f32; 2],
    /// The knuckle and the tip of each long finger, from the leading one back.
    fingers: [[[f32; 2]; 2]; 3],
}

const SPREAD: Pose = Pose {
    elbow: [0.37, 0.33],
    wrist: [0.76, 0.1],
    fingers: [[[1.2, 0.12], [1.58, 0.35]], [[1.1, 0.35], [1.25, 0.61]], [[0.8, 0.42], [0.8, 0.69]]],
};
const FLEXED: Pose = Pose {
    elbow: [0.29, 0.38],
    wrist: [0.59, 0.11],
    fingers: [[[0.94, 0.33], [1.13, 0.7]], [[0.8, 0.46], [0.85, 0.76]], [[0.6, 0.43], [0.56, 0.69]]],
};
const TUCKED: Pose = Pose {
    elbow: [0.17, 0.48],
    wrist: [0.29, 0.13],
    fingers: [[[0.34, 0.56], [0.31, 0.9]], [[0.3, 0.54], [0.27, 0.8]], [[0.26, 0.45], [0.23, 0.7]]],
};
const FLARING: Pose = Pose {
    elbow: [0.38, 0.3],
    wrist: [0.78, 0.05],
    fingers: [[[1.22, 0.02], [1.63, 0.18]], [[1.14, 0.27], [1.32, 0.52]], [[0.83, 0.38], [0.84, 0.66]]],
};
const PERCHED: Pose = Pose {
    elbow: [0.14, 0.52],
    wrist: [0.16, 0.12],
    fingers: [[[0.17, 0.55], [0.14, 0.72]], [[0.16, 0.53], [0.135, 0.7]], [[0.15, 0.45], [0.13, 0.66]]],
};

const BROWN: Paint = Paint::new(0.085, 0.052, 0.034, 0.0);
const DARK_SKIN: Paint = Paint::new(0.03, 0.019, 0.016, 0.01);
const MEMBRANE: Paint = Paint::new(0.042, 0.025, 0.02, 0.006);

fn fur(point: Vec3, facing: Vec3) -> Vertex {
    let coat = BROWN * (1.0 + 0.7 * smoothstep(0.2, -0.8, facing.y));
    painted(Skin::Fur, DARK_SKIN.lerp(coat, smoothstep(0.04, 0.14, point.z)))
}

fn bare(_: Vec3, _: Vec3) -> Vertex {
    painted(Skin::Bare, DARK_SKIN)
}

fn point_on(spar: Spar, along: f32) -> Vec2 {
    if along < 0.5 { spar[0].lerp(spar[1], 2.0 * along) } else { spar[1].lerp(spar[2], 2.0 * along - 1.0) }
}

/// Adds the skin between two spars. Its trailing edge is hollow by this share of their length, and its leading edge by
/// a third as much.
fn membrane(mesh: &mut Mesh, [outer, inner]: [Spar; 2], hollow: f32, [rows, columns]: [usize; 2], thinness: f32) {
    mesh.surface(rows, columns, Form::Sheet, |row, column| {
        let (back, across) = (row as f32 / (rows - 1) as f32, column as f32 / (columns - 1) as f32);
        let slack = 4.0 * across * (1.0 - across);
        let leading = if outer[0] == inner[0] { 0.0 } else { hollow * slack / 3.0 };
        let along = leading.lerp(1.0 - hollow * slack, back);
        let place = point_on(outer, along).lerp(point_on(inner, along), across);
        let billow = 0.07 * outer[2].distance(inner[2]) * slack * back * back;
        // The fur's stripes serve as the fine creases that run from front to back.
        let pattern = Vec2::new(0.6 * across * outer[2].distance(inner[2]), 0.03 * along);
        let look = painted(Skin::Fur, MEMBRANE * (0.75 + 0.35 * slack));
        let thinness = share(thinness * (0.55 + 0.45 * slack) * smoothstep(0.0, 0.3, place.x));
        let position = from_nose([place.x, HEIGHT + billow, place.y]);
        Vertex { position, pattern, thinness, markings: share(0.18), ..look }
    });
}

/// Adds a straight bone, with a radius at each end. It has rings enough to bend as the membrane does.
fn bone(mesh: &mut Mesh, ends: [Vec2; 2], radii: [f32; 2]) {
    let along = (ends[1] - ends[0]).normalize();
    mesh.surface(4, 4, Form::Tube, |row, side| {
        let share = row as f32 / 3.0;
        let (center, radius) = (ends[0].lerp(ends[1], share), radii[0].lerp(radii[1], share));
        let [aside, up] = [[0.0, 1.0], [1.0, 0.0], [0.0, -1.0], [-1.0, 0.0]][side];
        let place = center + radius * aside * along.perp();
        let position = from_nose([place.x, HEIGHT + radius * up, place.y]);
        Vertex { position, ..painted(Skin::Bare, 1.6 * DARK_SKIN) }
    });
}

fn wing(mesh: &mut Mesh, pose: &Pose, detail: Detail) {
    let (first, elbow, wrist) = (mesh.vertices.len(), Vec2::from(pose.elbow), Vec2::from(pose.wrist));
    let fingers = pose.fingers.map(|[knuckle, tip]| [wrist, knuckle.into(), tip.into()]);
    let panels = [[fingers[0], fingers[1]], [fingers[1], fingers[2]], [fingers[2], FLANK]];
    // A splat lets no light through, so each simpler mesh lets through less.
    match detail {
        Detail::Fine => {
            panels.into_iter().for_each(|spars| membrane(mesh, spars, 0.2, [7, 8], 0.85));
            membrane(mesh, [FLANK, SPINE], 0.06, [3, 4], 0.85);
            bone(mesh, [SHOULDER, elbow], [0.036, 0.02]);
            bone(mesh, [elbow, wrist], [0.022, 0.014]);
            // The thumb, and the leg.
            bone(mesh, [wrist, wrist + Vec2::new(0.015, -0.075)], [0.016, 0.003]);
            bone(mesh, [FLANK[1], FLANK[2].lerp(FLANK[1], -0.25)], [0.026, 0.01]);
            for [wrist, knuckle, tip] in fingers {
                bone(mesh, [wrist, knuckle], [0.012, 0.008]);
                bone(mesh, [knuckle, tip], [0.009, 0.003]);
            }
        }
        Detail::Medium => panels.into_iter().for_each(|spars| membrane(mesh, spars, 0.2, [2, 3], 0.65)),
        Detail::Coarse => {
            membrane(mesh, [fingers[0], fingers[2]], 0.0, [2, 2], 0.35);
            membrane(mesh, panels[2], 0.0, [2, 2], 0.35);
        }
    }
    for vertex in &mut mesh.vertices[first..] {
        (vertex.wing, vertex.wrist) = (vertex.position.x - SHOULDER.x, wrist.x - SHOULDER.x);
    }
}

pub fn mesh(detail: Detail) -> Mesh {
    let mut body = Mesh::default();
    match detail {
        Detail::Fine => {
            body.loft(&TRUNK, Rings::Upright, [2, 12], fur);
            body.loft(&TAIL, Rings::Upright, [1, 5], bare);
            body.mirrored(|body| {
                body.loft(&EAR, Rings::Bent, [1, 8], bare);
                let eye = |_: Vec3, _: Vec3| painted(Skin::Bare, Paint::new(0.003, 0.003, 0.003, 0.6));
                body.ball(Vec3::new(0.042, 0.024, 0.07), Vec3::splat(0.01), 6, eye);
            });
            // The pattern is made for the short hair of a large animal.
            body.vertices.iter_mut().for_each(|vertex| vertex.pattern *= 0.4);
        }
        Detail::Medium => {
            body.loft(&[TRUNK[0], TRUNK[3], TRUNK[6], TRUNK[8], TAIL[2]], Rings::Upright, [1, 4], fur);
            body.mirrored(|body| body.loft(&[EAR[1], EAR[4]], Rings::Bent, [1, 3], bare));
        }
        Detail::Coarse => body.loft(&[TRUNK[0], TRUNK[5], [0.0, 0.02, 0.9, 0.0, 0.0]], Rings::Upright, [1, 4], fur),
    }
    Mesh::from_poses(&[SPREAD, FLEXED, TUCKED, FLARING, PERCHED].map(|pose| {
        let mut posed = body.clone();
        posed.mirrored(|posed| wing(posed, &pose, detail));
        posed
    }))
}
