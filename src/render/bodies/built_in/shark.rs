//! A blacktip shark.

use crate::render::bodies::mesh::{Fin, Mesh, Paint, Rib, Section, Skin, smoothstep};

const TRUNK: [Section; 12] = [
    [0.0, 0.0, 0.0, 0.0],
    [0.008, 0.0, 0.014, 0.007],
    [0.04, 0.0, 0.035, 0.021],
    [0.1, -0.002, 0.053, 0.042],
    [0.19, 0.0, 0.067, 0.066],
    [0.3, 0.002, 0.073, 0.083],
    [0.42, 0.002, 0.066, 0.08],
    [0.54, 0.003, 0.048, 0.06],
    [0.65, 0.005, 0.03, 0.037],
    [0.75, 0.008, 0.016, 0.02],
    [0.82, 0.026, 0.009, 0.02],
    [0.93, 0.108, 0.0, 0.0],
];

const GRAY: Paint = Paint::new(0.15, 0.16, 0.17, 0.04);
const WHITE: Paint = Paint::new(0.85, 0.85, 0.82, 0.04);
const BLACK: Paint = Paint::new(0.008, 0.008, 0.01, 0.02);

fn skin(back: f32, up: f32) -> Paint {
    let waterline = -0.3 + 0.12 * (back * 16.0).sin() - 1.2 * smoothstep(0.68, 0.82, back);
    let skin = WHITE.lerp(GRAY, smoothstep(waterline - 0.14, waterline + 0.14, up));
    let slit = (back - 0.17 + 0.012 * up * up) / 0.0165;
    let gills =
        smoothstep(0.33, 0.05, (slit - slit.round().clamp(0.0, 4.0)).abs()) * smoothstep(0.45, 0.3, (up + 0.08).abs());
    let mouth = smoothstep(0.008, 0.003, (back - 0.075 - 0.08 * (1.0 + up)).abs()) * smoothstep(-0.4, -0.5, up);
    skin.lerp(BLACK, 0.8 * gills.max(mouth))
}

fn upright_fin(out: f32, _: f32) -> [Paint; 2] {
    [GRAY.lerp(BLACK, smoothstep(0.55, 0.75, out)); 2]
}

fn paired_fin(out: f32, _: f32) -> [Paint; 2] {
    [GRAY, WHITE].map(|paint| paint.lerp(BLACK, smoothstep(0.55, 0.75, out)))
}

/// Ribs in the plane x = 0. Each is a height and a distance from the nose for the leading edge, then the trailing edge.
fn upright(ribs: &[[f32; 4]]) -> Vec<Rib> {
    ribs.iter().map(|rib| [[0.0, rib[0], rib[1]], [0.0, rib[2], rib[3]]]).collect()
}

pub fn mesh() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.trunk(&TRUNK, [18, 32], Skin::Hide, skin);
    let dorsal = [
        [0.075, 0.29, 0.07, 0.46],
        [0.125, 0.335, 0.105, 0.425],
        [0.18, 0.385, 0.16, 0.432],
        [0.21, 0.445, 0.21, 0.445],
    ];
    let upper_tail =
        [[0.024, 0.755, 0.005, 0.85], [0.075, 0.84, 0.055, 0.895], [0.135, 0.93, 0.115, 0.965], [0.17, 1.0, 0.17, 1.0]];
    let lower_tail = [[-0.008, 0.76, 0.012, 0.855], [-0.052, 0.81, -0.04, 0.852], [-0.105, 0.885, -0.105, 0.885]];
    let second_dorsal = [[0.04, 0.63, 0.028, 0.7], [0.062, 0.66, 0.05, 0.682], [0.075, 0.69, 0.075, 0.69]];
    let anal = [[-0.03, 0.635, -0.018, 0.7], [-0.052, 0.665, -0.04, 0.685], [-0.066, 0.7, -0.066, 0.7]];
    for ribs in [&dorsal[..], &upper_tail, &lower_tail, &second_dorsal, &anal] {
        mesh.fin(Fin::Single, &upright(ribs), 4, Skin::Bare, upright_fin);
    }
    let pectoral = [
        [[0.05, -0.04, 0.225], [0.05, -0.048, 0.335]],
        [[0.125, -0.068, 0.265], [0.11, -0.068, 0.345]],
        [[0.195, -0.102, 0.325], [0.178, -0.098, 0.365]],
        [[0.245, -0.13, 0.405], [0.245, -0.13, 0.405]],
    ];
    let pelvic = [[[0.025, -0.052, 0.5], [0.015, -0.045, 0.58]], [[0.07, -0.085, 0.565], [0.062, -0.08, 0.582]]];
    mesh.fin(Fin::Pair, &pectoral, 4, Skin::Bare, paired_fin);
    mesh.fin(Fin::Pair, &pelvic, 3, Skin::Bare, paired_fin);
    mesh.eyes([0.0445, 0.006, 0.072], 0.007, BLACK);
    mesh
}
