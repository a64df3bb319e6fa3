//! A common starling.

use crate::render::bodies::Detail;
use crate::render::bodies::mesh::{Fin, Mesh, Paint, Rib, Section, Skin, smoothstep};

const TRUNK: [Section; 10] = [
    [0.0, 0.02, 0.0, 0.0],
    [0.07, 0.024, 0.012, 0.012],
    [0.12, 0.028, 0.026, 0.027],
    [0.18, 0.03, 0.056, 0.058],
    [0.26, 0.014, 0.072, 0.075],
    [0.37, -0.012, 0.1, 0.1],
    [0.5, -0.016, 0.102, 0.1],
    [0.65, -0.005, 0.072, 0.066],
    [0.78, 0.005, 0.042, 0.028],
    [0.88, 0.01, 0.0, 0.0],
];

/// Short, triangular and pointed. The wrist is at the third rib.
const WING: [Rib; 6] = [
    [[0.06, 0.04, 0.29], [0.06, 0.02, 0.64]],
    [[0.22, 0.045, 0.265], [0.22, 0.02, 0.635]],
    [[0.4, 0.045, 0.225], [0.4, 0.02, 0.61]],
    [[0.6, 0.035, 0.27], [0.58, 0.02, 0.585]],
    [[0.8, 0.025, 0.37], [0.77, 0.02, 0.555]],
    [[0.95, 0.02, 0.52], [0.95, 0.02, 0.52]],
];

const TAIL: [Rib; 2] = [[[0.045, 0.01, 0.7], [-0.045, 0.01, 0.7]], [[0.11, 0.012, 1.0], [-0.11, 0.012, 1.0]]];

fn plumage(back: f32, _: f32) -> Paint {
    let sheen =
        Paint::new(0.03, 0.018, 0.04, 0.03).lerp(Paint::new(0.014, 0.03, 0.024, 0.03), smoothstep(0.25, 0.5, back));
    Paint::new(0.4, 0.3, 0.06, 0.02).lerp(sheen, smoothstep(0.09, 0.125, back))
}

fn feathers(_: f32, across: f32) -> [Paint; 2] {
    let coverts = Paint::new(0.018, 0.022, 0.024, 0.02);
    [Paint::new(0.04, 0.03, 0.022, 0.01), Paint::new(0.085, 0.07, 0.058, 0.01)]
        .map(|quills| coverts.lerp(quills, across))
}

pub fn mesh(detail: Detail) -> Mesh {
    let mut mesh = Mesh::default();
    match detail {
        Detail::Fine => {
            mesh.trunk(&TRUNK, [2, 14], Skin::Bare, plumage);
            mesh.fin(Fin::Wings, &WING, 3, Skin::Feathers, feathers);
        }
        Detail::Medium => {
            mesh.trunk(&[0, 2, 3, 5, 7, 9].map(|index| TRUNK[index]), [1, 6], Skin::Bare, plumage);
            mesh.fin(Fin::Wings, &[0, 2, 4, 5].map(|index| WING[index]), 1, Skin::Feathers, feathers);
        }
        Detail::Coarse => {
            mesh.trunk(&[[0.04, 0.02, 0.0, 0.0], [0.42, 0.0, 0.125, 0.125], TRUNK[9]], [1, 4], Skin::Bare, |_, up| {
                plumage(0.4, up)
            });
            mesh.fin(
                Fin::Wings,
                &[WING[0], [[0.48, 0.04, 0.22], [0.48, 0.02, 0.61]], WING[5]],
                1,
                Skin::Feathers,
                feathers,
            );
        }
    }
    mesh.fin(Fin::Single, &TAIL, 1, Skin::Feathers, |out, _| feathers(0.0, out));
    mesh
}
