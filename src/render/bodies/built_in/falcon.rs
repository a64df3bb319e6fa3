//! A peregrine falcon.

use crate::render::bodies::mesh::{Fin, Mesh, Paint, Rib, Section, Skin, smoothstep};

const TRUNK: [Section; 11] = [
    [0.004, -0.012, 0.0, 0.0],
    [0.008, 0.012, 0.009, 0.016],
    [0.035, 0.022, 0.024, 0.027],
    [0.075, 0.028, 0.058, 0.058],
    [0.15, 0.022, 0.078, 0.078],
    [0.24, -0.002, 0.108, 0.103],
    [0.36, -0.018, 0.125, 0.118],
    [0.5, -0.014, 0.105, 0.095],
    [0.64, -0.004, 0.072, 0.058],
    [0.76, 0.002, 0.046, 0.028],
    [0.86, 0.008, 0.0, 0.0],
];

/// Long, and swept back from the wrist like a sickle.
const WING: [Rib; 7] = [
    [[0.07, 0.05, 0.2], [0.07, 0.02, 0.57]],
    [[0.22, 0.055, 0.185], [0.22, 0.02, 0.555]],
    [[0.42, 0.055, 0.125], [0.42, 0.02, 0.5]],
    [[0.62, 0.045, 0.145], [0.6, 0.02, 0.465]],
    [[0.84, 0.035, 0.235], [0.8, 0.02, 0.465]],
    [[1.04, 0.025, 0.37], [1.0, 0.02, 0.495]],
    [[1.17, 0.02, 0.53], [1.17, 0.02, 0.53]],
];

const TAIL: [Rib; 4] = [
    [[0.065, 0.012, 0.6], [-0.065, 0.012, 0.6]],
    [[0.085, 0.01, 0.8], [-0.085, 0.01, 0.8]],
    [[0.105, 0.01, 0.965], [-0.105, 0.01, 0.965]],
    [[0.045, 0.01, 1.0], [-0.045, 0.01, 1.0]],
];

const SLATE: Paint = Paint::new(0.035, 0.055, 0.09, 0.01);
const CREAM: Paint = Paint::new(0.42, 0.42, 0.4, 0.0);
const DARK: Paint = Paint::new(0.012, 0.013, 0.016, 0.01);

fn barred(bars: f32) -> Paint {
    CREAM.lerp(DARK, 0.55 + 0.2 * smoothstep(-0.2, 0.8, (bars * std::f32::consts::TAU).sin()))
}

fn plumage(back: f32, up: f32) -> Paint {
    let underside = CREAM.lerp(barred(back * 24.0), smoothstep(0.2, 0.3, back));
    let body = underside.lerp(SLATE, smoothstep(-0.45, -0.1, up));
    let moustache = smoothstep(0.035, 0.02, (back - 0.085).abs()) * smoothstep(-0.8, -0.6, up);
    let hood = smoothstep(0.2, 0.15, back) * smoothstep(-0.1, 0.1, up);
    let cere = Paint::new(0.6, 0.45, 0.05, 0.0).lerp(SLATE, smoothstep(0.025, 0.015, back));
    body.lerp(DARK, hood.max(moustache)).lerp(cere, smoothstep(0.045, 0.035, back))
}

fn wing(out: f32, across: f32) -> [Paint; 2] {
    let tip = smoothstep(0.55, 0.95, out).max(smoothstep(0.8, 1.0, across) * 0.7);
    [SLATE, barred(out * 15.0 + across)].map(|paint| paint.lerp(DARK, tip))
}

pub fn mesh() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.trunk(&TRUNK, [10, 20], Skin::Bare, plumage);
    mesh.fin(Fin::Wings, &WING, 10, Skin::Feathers, wing);
    mesh.fin(Fin::Single, &TAIL, 10, Skin::Feathers, |out, _| [SLATE, barred(out * 7.0)]);
    mesh.eyes([0.047, 0.05, 0.068], 0.013, Paint::new(0.5, 0.4, 0.05, 0.0));
    mesh
}
