//! The bodies that are made by code.

pub(super) mod bat;
mod bird;
pub(super) mod falcon;
pub(super) mod lion;
mod loft;
mod quadruped;
pub(super) mod sardine;
mod shapes;
pub(super) mod shark;
pub(super) mod starling;
pub(super) mod wildebeest;

use self::shapes::{Fin, two_sided};
use super::Detail;
use crate::mesh::body::{Mesh, Paint, Skin, Vertex};

/// A paper dart, whose keel shows which way is down.
pub(super) fn arrow(_: Detail) -> Mesh {
    let mut mesh = Mesh::default();
    let blues = [Paint::new(0.03, 0.16, 0.42, 0.0), Paint::new(0.02, 0.09, 0.25, 0.0)];
    let paper = |_: f32, _: f32| -> Vertex { two_sided(Skin::Bare, blues) };
    let spine = [[0.0, 0.0, 0.0], [0.0, 0.0, 0.8]];
    mesh.fin(Fin::Pair, &[spine, [[0.3, 0.05, 1.0]; 2]], 1, paper);
    mesh.fin(Fin::Single, &[spine, [[0.0, -0.2, 0.95]; 2]], 1, paper);
    mesh
}
