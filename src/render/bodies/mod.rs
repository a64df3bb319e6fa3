//! The animals' bodies: procedural ones, and the user's own models.

mod built_in;
mod glb;
mod mesh;
mod model;
mod outline;
mod sculpture;

use built_in::{arrow, falcon, sardine, shark, starling};
use glam::Vec2;
use image::RgbaImage;
pub(super) use mesh::{Mesh, Vertex};
pub(super) use outline::Outline;
pub(crate) use sculpture::Sculpture;

use crate::error::Result;
use crate::scene::{Body, PredatorBody, Species, Stroke};

/// The smallest sizes on screen, in pixels, at which a boid is drawn as a fine mesh and as a medium one.
const MESH_PIXELS: Vec2 = Vec2::new(70.0, 20.0);
/// A swimming body bends, so this share of its side area is also visible from the front.
const SWAY_SHARE: f32 = 0.04;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Fine,
    Medium,
    Coarse,
}

impl Detail {
    pub const ALL: [Self; 3] = [Self::Fine, Self::Medium, Self::Coarse];
}

/// A species' body at each level of detail.
pub(super) struct Levels {
    pub meshes: [Mesh; 3],
    pub outline: Outline,
    pub mesh_pixels: Vec2,
}

/// Builds or loads a species' body. If it is a user's model, its textures are added to `textures`.
pub(super) fn boid(species: &Species, textures: &mut Vec<RgbaImage>) -> Result<Levels> {
    let built_in = |mesh: fn(Detail) -> Mesh| {
        let meshes = Detail::ALL.map(mesh);
        Levels { outline: Outline::of(&meshes[0]), meshes, mesh_pixels: MESH_PIXELS }
    };
    let mut levels = match &species.body {
        Body::Fish => built_in(sardine::mesh),
        Body::Starling => built_in(starling::mesh),
        Body::Arrow => built_in(arrow),
        Body::Model(path) => model::load(path, species.stroke() == Stroke::Flap, textures)?,
    };
    levels.meshes[1..].iter_mut().for_each(|mesh| levels.outline.stretch_to_match(mesh));
    if species.stroke() == Stroke::Swim {
        levels.outline.area.z += SWAY_SHARE * levels.outline.area.x;
    }
    levels.meshes = levels.meshes.map(|mesh| mesh.with_stroke(species.stroke()));
    Ok(levels)
}

pub(super) fn predator(body: PredatorBody) -> Mesh {
    match body {
        PredatorBody::Shark => shark::mesh().with_stroke(Stroke::Swim),
        PredatorBody::Falcon => falcon::mesh().with_stroke(Stroke::Flap),
    }
}
