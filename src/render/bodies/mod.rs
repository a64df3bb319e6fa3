//! The animals' bodies: procedural ones, and the user's own models.

mod falcon;
mod glb;
mod mesh;
mod model;
mod outline;
mod sardine;
mod sculpture;
mod shark;
mod starling;

use glam::Vec2;
use image::RgbaImage;
use mesh::{Fin, Paint, Skin};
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
    levels.meshes = levels.meshes.map(|mesh| with_stroke(mesh, species.stroke()));
    Ok(levels)
}

pub(super) fn predator(body: PredatorBody) -> Mesh {
    match body {
        PredatorBody::Shark => with_stroke(shark::mesh(), Stroke::Swim),
        PredatorBody::Falcon => with_stroke(falcon::mesh(), Stroke::Flap),
    }
}

fn with_stroke(mut mesh: Mesh, stroke: Stroke) -> Mesh {
    mesh.vertices.iter_mut().for_each(|vertex| vertex.stroke = stroke as u8);
    mesh
}

/// A paper dart, whose keel shows which way is down.
fn arrow(_: Detail) -> Mesh {
    let mut mesh = Mesh::default();
    let blue = |_: f32, _: f32| [Paint::new(0.03, 0.16, 0.42, 0.0), Paint::new(0.02, 0.09, 0.25, 0.0)];
    let spine = [[0.0, 0.0, 0.0], [0.0, 0.0, 0.8]];
    mesh.fin(Fin::Pair, &[spine, [[0.3, 0.05, 1.0]; 2]], 1, Skin::Bare, blue);
    mesh.fin(Fin::Single, &[spine, [[0.0, -0.2, 0.95]; 2]], 1, Skin::Bare, blue);
    mesh
}

// The shaders tell strokes and skins apart by these numbers.
const _: () = {
    use crate::shaders::render::{bend, skin};
    assert!(Stroke::Swim as u32 == bend::SWIMS && Stroke::Flap as u32 == bend::FLIES);
    assert!(
        Skin::Scales as u32 == skin::SCALES
            && Skin::Hide as u32 == skin::SHARK_SKIN
            && Skin::Rays as u32 == skin::FIN_RAYS
    );
    assert!(Skin::Feathers as u32 == skin::FEATHERS && Skin::FirstTexture as u32 == skin::FIRST_TEXTURE);
};
