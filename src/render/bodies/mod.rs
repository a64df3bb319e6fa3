//! The animals' bodies: procedural ones, and the user's own models.

mod built_in;
mod model;
mod outline;
mod sculpture;
mod stance;

pub(super) use crate::mesh::body::{Mesh, Vertex};
pub(super) use crate::mesh::texture::{Sampling, Texture};
use built_in::{arrow, bat, falcon, lion, sardine, shark, starling, wildebeest};
use glam::Vec2;
use model::ModelBody;
pub(super) use model::ModelData;
pub(super) use outline::Outline;
pub(crate) use sculpture::Sculpture;
pub(super) use stance::Stance;

use crate::error::Result;
use crate::scene::{Body, ModelSettings, Moves, Predator, PredatorBody, Species, Stroke};

/// The smallest sizes on screen, in pixels, at which a boid is drawn as a fine mesh and as a medium one.
const MESH_PIXELS: Vec2 = Vec2::new(70.0, 20.0);
/// The same for a built-in predator's length.
const FINE_PREDATOR_PIXELS: f32 = 130.0;
/// A swimming body bends, so this share of its side area is also visible from the front.
const SWAY_SHARE: f32 = 0.04;
/// Legs that hide one another at rest are apart in a stride, and so the body covers this many times as much.
const STRIDE_COVER: f32 = 1.08;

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

pub(super) struct PredatorLevels {
    /// Fine, and simpler.
    pub meshes: [Mesh; 2],
    /// The least length on screen at which it is fine.
    pub fine_pixels: f32,
}

/// Builds or reads a species' body. A model adds to `data`, and comes with the names of its animations.
pub(super) fn boid(species: &Species, data: &mut ModelData) -> Result<(Levels, Stance, Vec<String>)> {
    let (mut levels, stroke, clip_names) = match read_model(species.model())? {
        Some(model) => (model.levels(data)?, model.stroke, model.clip_names),
        None => (built_in_boid(species), species.stroke(), Vec::new()),
    };
    if stroke == Stroke::Swim {
        levels.outline.area.z += SWAY_SHARE * levels.outline.area.x;
    }
    levels.meshes = levels.meshes.map(|mesh| mesh.with_stroke(stroke));
    if levels.meshes[0].has_legs() {
        levels.outline.area *= STRIDE_COVER;
    }
    let stance = Stance::of(&levels.meshes[0], species.can_rest());
    if species.moves == Moves::Ground {
        levels.meshes[1..].iter_mut().for_each(|mesh| *mesh = stance.level(mesh));
    }
    Ok((levels, stance, clip_names))
}

/// The same for a predator. A model is always drawn in full detail.
pub(super) fn predator(predator: &Predator, data: &mut ModelData) -> Result<(PredatorLevels, Vec<String>)> {
    Ok(match read_model(predator.model())? {
        Some(model) => {
            let meshes = [model.fine(data)?.with_stroke(model.stroke), Mesh::default()];
            (PredatorLevels { meshes, fine_pixels: 0.0 }, model.clip_names)
        }
        None => {
            let meshes = [Detail::Fine, Detail::Medium]
                .map(|detail| built_in_predator(predator, detail).with_stroke(predator.stroke()));
            (PredatorLevels { meshes, fine_pixels: FINE_PREDATOR_PIXELS }, Vec::new())
        }
    })
}

/// Returns `None` for a model that a web page has yet to be given. A built-in body then stands in for it.
fn read_model(settings: Option<ModelSettings<'_>>) -> Result<Option<ModelBody>> {
    settings.filter(|settings| !settings.file.is_awaited()).as_ref().map(ModelBody::read).transpose()
}

fn built_in_boid(species: &Species) -> Levels {
    let mut meshes = Detail::ALL.map(match species.body {
        Body::Fish => sardine::mesh,
        Body::Starling if species.can_rest() => starling::mesh_that_perches,
        Body::Starling => starling::mesh,
        Body::Bat => bat::mesh,
        Body::Wildebeest => wildebeest::mesh,
        Body::Arrow | Body::Model(_) => arrow,
    });
    let outline = Outline::of(&meshes[0]);
    meshes[1..].iter_mut().for_each(|mesh| outline.stretch_to_match(mesh));
    Levels { meshes, outline, mesh_pixels: MESH_PIXELS }
}

fn built_in_predator(predator: &Predator, detail: Detail) -> Mesh {
    match predator.body {
        PredatorBody::Shark => shark::mesh(detail),
        PredatorBody::Falcon => falcon::mesh(detail),
        PredatorBody::Lion => lion::mesh(detail),
        PredatorBody::Model(_) => arrow(detail),
    }
}
