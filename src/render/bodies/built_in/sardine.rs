//! A sardine.

use crate::render::bodies::Detail;
use crate::render::bodies::mesh::{Fin, Mesh, Paint, Rib, Section, Skin, smoothstep};

const TRUNK: [Section; 10] = [
    [0.0, 0.004, 0.0, 0.0],
    [0.015, 0.003, 0.012, 0.019],
    [0.06, -0.002, 0.026, 0.045],
    [0.14, -0.002, 0.039, 0.066],
    [0.27, -0.005, 0.047, 0.086],
    [0.43, -0.005, 0.047, 0.091],
    [0.6, -0.002, 0.036, 0.071],
    [0.74, 0.0, 0.02, 0.041],
    [0.83, 0.0, 0.009, 0.024],
    [0.88, 0.0, 0.0, 0.022],
];

fn scales(back: f32, up: f32) -> Paint {
    let silver = Paint::new(0.85, 0.9, 0.92, 0.92);
    let flank = silver.lerp(Paint::new(0.85, 0.85, 0.82, 0.45), smoothstep(-0.4, -0.95, up));
    let gill_cover = smoothstep(0.035, 0.0, (back - 0.19 + 0.04 * up * up).abs());
    let dark_back = Paint::new(0.014, 0.06, 0.1, 0.3);
    (flank * (1.0 - 0.35 * gill_cover))
        .lerp(dark_back, smoothstep(0.3, 0.65, up))
        .lerp(membrane(0.2, 0.0)[0], smoothstep(0.78, 0.88, back))
}

fn membrane(out: f32, _: f32) -> [Paint; 2] {
    [Paint::new(0.3, 0.42, 0.48, 0.6).lerp(Paint::new(0.07, 0.16, 0.24, 0.4), out); 2]
}

pub fn mesh(detail: Detail) -> Mesh {
    let mut mesh = Mesh::default();
    match detail {
        Detail::Fine => mesh.trunk(&TRUNK, [2, 16], Skin::Scales, scales),
        Detail::Medium => mesh.trunk(&[0, 2, 4, 5, 7, 9].map(|index| TRUNK[index]), [1, 6], Skin::Scales, scales),
        Detail::Coarse => mesh.trunk(&[TRUNK[0], [0.33, 0.0, 0.06, 0.115], TRUNK[9]], [1, 4], Skin::Scales, scales),
    }
    for up in [1.0, -1.0] {
        let lobe: [Rib; 3] = [
            [[0.0, 0.022 * up, 0.83], [0.0, 0.0, 0.905]],
            [[0.0, 0.068 * up, 0.91], [0.0, 0.045 * up, 0.95]],
            [[0.0, 0.11 * up, 1.0], [0.0, 0.11 * up, 1.0]],
        ];
        match detail {
            Detail::Fine => mesh.fin(Fin::Single, &lobe, 2, Skin::Rays, membrane),
            _ => mesh.fin(Fin::Single, &[[[0.0, 0.0, 0.8], lobe[0][1]], lobe[2]], 1, Skin::Rays, membrane),
        }
    }
    if detail != Detail::Coarse {
        let dorsal = [[[0.0, 0.08, 0.36], [0.0, 0.074, 0.52]], [[0.0, 0.148, 0.43], [0.0, 0.098, 0.53]]];
        mesh.fin(Fin::Single, &dorsal, 1, Skin::Rays, membrane);
    }
    if detail == Detail::Fine {
        let anal = [[[0.0, -0.055, 0.66], [0.0, -0.028, 0.79]], [[0.0, -0.088, 0.7], [0.0, -0.042, 0.8]]];
        let pectoral = [[[0.034, -0.04, 0.2], [0.034, -0.052, 0.23]], [[0.085, -0.07, 0.33], [0.055, -0.078, 0.3]]];
        let pelvic = [[[0.012, -0.09, 0.45], [0.008, -0.088, 0.49]], [[0.035, -0.125, 0.53], [0.016, -0.108, 0.53]]];
        mesh.fin(Fin::Single, &anal, 1, Skin::Rays, membrane);
        mesh.fin(Fin::Pair, &pectoral, 1, Skin::Rays, membrane);
        mesh.fin(Fin::Pair, &pelvic, 1, Skin::Rays, membrane);
        mesh.eyes([0.0255, 0.011, 0.072], 0.019, Paint::new(0.34, 0.36, 0.3, 0.9));
    }
    mesh
}
