//! A sardine.

use super::shapes::{Eye, Fin, Rib, Section, painted, smoothstep};
use crate::mesh::body::{Mesh, Paint, Skin, Vertex, share};
use crate::render::bodies::Detail;

const TRUNK: [Section; 10] = [
    [0.0, 0.006, 0.0, 0.0],
    [0.014, 0.003, 0.011, 0.017],
    [0.06, -0.003, 0.025, 0.041],
    [0.14, -0.004, 0.038, 0.064],
    [0.27, -0.007, 0.047, 0.083],
    [0.43, -0.007, 0.047, 0.088],
    [0.6, -0.003, 0.036, 0.069],
    [0.74, 0.0, 0.02, 0.041],
    [0.835, 0.0, 0.009, 0.026],
    [0.895, 0.0, 0.0, 0.008],
];

/// The simpler meshes end in this, since they have no section at the root of the tail.
const STUMP: Section = [0.88, 0.0, 0.0, 0.022];

const SILVER: Paint = Paint::new(0.85, 0.9, 0.92, 0.92);

const EYE: Eye = Eye {
    place: [0.07, 0.3],
    radius: 0.0195,
    rings: &[(0.56, Paint::new(0.002, 0.003, 0.005, 0.6)), (1.0, Paint::new(0.42, 0.42, 0.36, 0.15))],
    sides: 12,
};

fn scales(back: f32, up: f32) -> Vertex {
    let flank = SILVER.lerp(Paint::new(0.85, 0.85, 0.82, 0.45), smoothstep(-0.4, -0.95, up));
    let blue = Paint::new(0.08, 0.3, 0.4, 0.8).lerp(Paint::new(0.012, 0.05, 0.085, 0.3), smoothstep(0.45, 0.85, up));
    let body = flank.lerp(blue, smoothstep(0.2, 0.55, up - 0.25 * smoothstep(0.2, 0.05, back)));
    painted(Skin::Scales, body.lerp(membrane_paint(0.2), smoothstep(0.78, 0.88, back)))
}

fn membrane_paint(out: f32) -> Paint {
    Paint::new(0.4, 0.46, 0.46, 0.6).lerp(Paint::new(0.16, 0.22, 0.25, 0.4), out)
}

fn membrane(out: f32, _: f32) -> Vertex {
    Vertex { thinness: share(0.3 + 0.7 * out), ..painted(Skin::Rays, membrane_paint(out)) }
}

pub fn mesh(detail: Detail) -> Mesh {
    let mut mesh = Mesh::default();
    match detail {
        Detail::Fine => mesh.trunk(&TRUNK, [2, 16], scales),
        Detail::Medium => mesh.trunk(&[TRUNK[0], TRUNK[2], TRUNK[4], TRUNK[5], TRUNK[7], STUMP], [1, 6], scales),
        Detail::Coarse => mesh.trunk(&[TRUNK[0], [0.33, 0.0, 0.06, 0.115], STUMP], [1, 4], scales),
    }
    for up in [1.0, -1.0] {
        let lobe: [Rib; 3] = [
            [[0.0, 0.024 * up, 0.825], [0.0, 0.0, 0.85]],
            [[0.0, 0.062 * up, 0.905], [0.0, 0.0, 0.915]],
            [[0.0, 0.108 * up, 1.0], [0.0, 0.085 * up, 0.992]],
        ];
        match detail {
            Detail::Fine => mesh.fin(Fin::Single, &lobe, 3, membrane),
            _ => mesh.fin(Fin::Single, &[[[0.0, 0.0, 0.8], lobe[1][1]], [lobe[2][0]; 2]], 1, membrane),
        }
    }
    let dorsal = [[[0.0, 0.072, 0.37], [0.0, 0.066, 0.5]], [[0.0, 0.142, 0.44], [0.0, 0.09, 0.528]]];
    if detail == Detail::Medium {
        mesh.fin(Fin::Single, &dorsal, 1, membrane);
    }
    if detail == Detail::Fine {
        let anal = [[[0.0, -0.055, 0.66], [0.0, -0.028, 0.78]], [[0.0, -0.08, 0.7], [0.0, -0.04, 0.805]]];
        let pectoral =
            [[[0.034, -0.042, 0.205], [0.033, -0.053, 0.21]], [[0.07, -0.056, 0.335], [0.052, -0.078, 0.295]]];
        let pelvic = [[[0.012, -0.088, 0.45], [0.008, -0.087, 0.47]], [[0.028, -0.118, 0.525], [0.014, -0.098, 0.52]]];
        mesh.rayed_fin(Fin::Single, dorsal, 0.2, membrane);
        mesh.rayed_fin(Fin::Single, anal, 0.3, membrane);
        mesh.rayed_fin(Fin::Pair, pectoral, -0.1, membrane);
        mesh.rayed_fin(Fin::Pair, pelvic, 0.0, membrane);
        let jaw = [
            [-0.003, 0.005, 0.0, 0.0],
            [0.008, -0.005, 0.009, 0.009],
            [0.045, -0.021, 0.017, 0.016],
            [0.1, -0.035, 0.012, 0.014],
        ];
        mesh.trunk(&jaw, [1, 6], |_, up| painted(Skin::Bare, SILVER * (0.75 - 0.5 * up.max(0.0))));
        mesh.eyes(&TRUNK, &EYE);
    }
    mesh
}
