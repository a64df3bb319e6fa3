//! A blacktip shark.

use super::shapes::{Eye, Fin, Rib, Section, painted, smoothstep, two_sided};
use crate::mesh::body::{Mesh, Paint, Skin, Vertex};
use crate::render::bodies::Detail;

const TRUNK: [Section; 13] = [
    [0.0, -0.008, 0.0, 0.0],
    [0.006, -0.008, 0.015, 0.006],
    [0.035, -0.007, 0.037, 0.02],
    [0.09, -0.006, 0.056, 0.041],
    [0.17, -0.003, 0.069, 0.065],
    [0.27, 0.0, 0.077, 0.085],
    [0.38, 0.0, 0.074, 0.088],
    [0.5, 0.002, 0.058, 0.07],
    [0.61, 0.004, 0.038, 0.046],
    [0.71, 0.006, 0.022, 0.025],
    [0.77, 0.012, 0.014, 0.023],
    [0.84, 0.048, 0.007, 0.025],
    [0.95, 0.128, 0.0, 0.0],
];

const GRAY: Paint = Paint::new(0.19, 0.175, 0.15, 0.1);
const WHITE: Paint = Paint::new(0.92, 0.91, 0.88, 0.04);
const BLACK: Paint = Paint::new(0.01, 0.01, 0.012, 0.04);

const EYE: Eye = Eye {
    place: [0.072, 0.12],
    radius: 0.0068,
    rings: &[(0.4, Paint::new(0.002, 0.002, 0.002, 0.6)), (0.85, Paint::new(0.1, 0.11, 0.08, 0.5)), (1.0, BLACK)],
    sides: 14,
};

fn skin(back: f32, up: f32) -> Vertex {
    let ripple = 0.025 * ((70.0 * back).sin() + (113.0 * back).sin());
    let waterline = ripple - 0.12 - 0.42 * smoothstep(0.08, 0.3, back) - 0.7 * smoothstep(0.68, 0.82, back);
    // A pale band reaches forward along the flank from above the pelvic fins.
    let band_width = 0.2 * smoothstep(0.27, 0.55, back);
    let band = smoothstep(band_width + 0.03, 0.3 * band_width, (up + 0.05 + 0.9 * (back - 0.3)).abs());
    let pale = smoothstep(waterline + 0.06, waterline - 0.06, up)
        .max(0.6 * band * smoothstep(0.28, 0.4, back) * smoothstep(0.66, 0.56, back));
    painted(Skin::Hide, (GRAY * (1.15 - 0.5 * smoothstep(-0.1, 0.9, up))).lerp(WHITE, pale))
}

/// How black a fin is: at its tip, and thinly along its trailing edge.
fn blackness(out: f32, across: f32) -> f32 {
    smoothstep(0.52, 0.68, out + 0.12 * across).max(0.7 * smoothstep(0.75, 1.0, across) * smoothstep(0.0, 0.3, out))
}

fn upright_fin(out: f32, across: f32) -> Vertex {
    painted(Skin::Hide, (0.8 * GRAY).lerp(BLACK, blackness(out, across)))
}

fn paired_fin(out: f32, across: f32) -> Vertex {
    two_sided(Skin::Hide, [GRAY * (0.95 - 0.3 * out), WHITE].map(|paint| paint.lerp(BLACK, blackness(out, across))))
}

/// Ribs in the plane x = 0. Each is a height and a distance from the nose for the leading edge, then the trailing edge.
fn upright(ribs: &[[f32; 4]]) -> Vec<Rib> {
    ribs.iter().map(|rib| [[0.0, rib[0], rib[1]], [0.0, rib[2], rib[3]]]).collect()
}

pub fn mesh(detail: Detail) -> Mesh {
    let (trunk_grid, fin_grid) = if detail == Detail::Fine { ([10, 64], [6, 17]) } else { ([3, 16], [2, 7]) };
    let mut mesh = Mesh::default();
    mesh.trunk(&TRUNK, trunk_grid, skin);
    let dorsal = [
        [0.066, 0.265, 0.072, 0.485],
        [0.115, 0.32, 0.1, 0.425],
        [0.165, 0.362, 0.148, 0.42],
        [0.196, 0.402, 0.185, 0.428],
        [0.205, 0.432, 0.205, 0.432],
    ];
    let upper_tail = [
        [0.014, 0.735, 0.008, 0.84],
        [0.07, 0.83, 0.04, 0.885],
        [0.115, 0.9, 0.088, 0.94],
        [0.142, 0.95, 0.108, 0.975],
        [0.162, 1.0, 0.162, 1.0],
    ];
    let lower_tail = [
        [0.01, 0.735, 0.055, 0.885],
        [-0.034, 0.79, -0.012, 0.85],
        [-0.075, 0.835, -0.066, 0.862],
        [-0.095, 0.875, -0.095, 0.875],
    ];
    let second_dorsal = [[0.038, 0.615, 0.03, 0.705], [0.06, 0.645, 0.048, 0.675], [0.072, 0.672, 0.072, 0.672]];
    let anal = [[-0.028, 0.62, -0.018, 0.7], [-0.05, 0.65, -0.038, 0.675], [-0.064, 0.685, -0.064, 0.685]];
    for ribs in [&dorsal[..], &lower_tail, &second_dorsal, &anal] {
        mesh.thick_fin(Fin::Single, &upright(ribs), fin_grid, 0.055, upright_fin);
    }
    mesh.thick_fin(Fin::Single, &upright(&upper_tail), fin_grid, 0.04, |out, across| upright_fin(0.48 * out, across));
    let pectoral = [
        [[0.045, -0.028, 0.205], [0.04, -0.045, 0.325]],
        [[0.12, -0.064, 0.256], [0.088, -0.066, 0.345]],
        [[0.185, -0.1, 0.315], [0.163, -0.094, 0.358]],
        [[0.218, -0.12, 0.362], [0.204, -0.116, 0.378]],
        [[0.222, -0.124, 0.382], [0.222, -0.124, 0.382]],
    ];
    let pelvic = [
        [[0.022, -0.042, 0.48], [0.012, -0.036, 0.585]],
        [[0.052, -0.072, 0.53], [0.04, -0.066, 0.577]],
        [[0.07, -0.088, 0.572], [0.07, -0.088, 0.572]],
    ];
    mesh.thick_fin(Fin::Pair, &pectoral, fin_grid, 0.065, paired_fin);
    mesh.thick_fin(Fin::Pair, &pelvic, fin_grid, 0.07, paired_fin);
    mesh.eyes(&TRUNK, &EYE);
    mesh.vertices.iter_mut().for_each(|vertex| vertex.suppleness = u8::MAX);
    mesh
}
