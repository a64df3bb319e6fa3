//! The bodies that are made by code.

pub(super) mod falcon;
pub(super) mod sardine;
pub(super) mod shark;
pub(super) mod starling;

use super::Detail;
use super::mesh::{Fin, Mesh, Paint, Skin};

/// A paper dart, whose keel shows which way is down.
pub(super) fn arrow(_: Detail) -> Mesh {
    let mut mesh = Mesh::default();
    let blue = |_: f32, _: f32| [Paint::new(0.03, 0.16, 0.42, 0.0), Paint::new(0.02, 0.09, 0.25, 0.0)];
    let spine = [[0.0, 0.0, 0.0], [0.0, 0.0, 0.8]];
    mesh.fin(Fin::Pair, &[spine, [[0.3, 0.05, 1.0]; 2]], 1, Skin::Bare, blue);
    mesh.fin(Fin::Single, &[spine, [[0.0, -0.2, 0.95]; 2]], 1, Skin::Bare, blue);
    mesh
}
