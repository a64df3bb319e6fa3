//! The animals' bodies, all procedural.

mod falcon;
mod mesh;
mod sardine;
mod shark;
mod starling;

use mesh::{Fin, Paint};
pub(super) use mesh::{Mesh, Vertex};

use crate::scene::{Body, PredatorBody};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Fine,
    Medium,
    Coarse,
}

impl Detail {
    pub const ALL: [Self; 3] = [Self::Fine, Self::Medium, Self::Coarse];
}

/// How a body bends, as in shaders/render/bend.wgsl.
#[derive(Clone, Copy)]
enum Stroke {
    Rigid,
    Swims,
    Flies,
}

pub(super) fn boid(body: Body, detail: Detail) -> Mesh {
    match body {
        Body::Fish => moving(sardine::mesh(detail), Stroke::Swims),
        Body::Starling => moving(starling::mesh(detail), Stroke::Flies),
        Body::Arrow => moving(arrow(), Stroke::Rigid),
    }
}

pub(super) fn predator(body: PredatorBody) -> Mesh {
    match body {
        PredatorBody::Shark => moving(shark::mesh(), Stroke::Swims),
        PredatorBody::Falcon => moving(falcon::mesh(), Stroke::Flies),
    }
}

fn moving(mut mesh: Mesh, stroke: Stroke) -> Mesh {
    mesh.vertices.iter_mut().for_each(|vertex| vertex.tags[2] = stroke as u8);
    mesh
}

/// A paper dart, whose keel shows which way is down.
fn arrow() -> Mesh {
    let mut mesh = Mesh::default();
    let blue = |_: f32, _: f32| [Paint::new(0.03, 0.16, 0.42, 0.0), Paint::new(0.02, 0.09, 0.25, 0.0)];
    let spine = [[0.0, 0.0, 0.0], [0.0, 0.0, 0.8]];
    mesh.fin(Fin::Pair, &[spine, [[0.3, 0.05, 1.0]; 2]], 1, blue);
    mesh.fin(Fin::Single, &[spine, [[0.0, -0.2, 0.95]; 2]], 1, blue);
    mesh
}
