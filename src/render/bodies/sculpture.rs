//! A body at rest, for other programs to draw.

use std::collections::HashSet;

use glam::Vec3;

use super::{Detail, built_in_boid, built_in_predator, read_model};
use crate::error::Result;
use crate::mesh::Corner;
use crate::mesh::body::Mesh;
use crate::mesh::texture::{Texture, color_of};
use crate::scene::{Moves, Predator, Species};

/// A mesh of length 1, with its nose toward +z. Each triangle is listed once, and is visible from both sides.
/// Its origin is at the animal's position: its middle, or its feet if it keeps to the ground.
pub(crate) struct Sculpture {
    pub corners: Vec<Corner>,
    pub triangles: Vec<[u32; 3]>,
    /// How far its middle is above its origin.
    pub lift: f32,
}

impl Sculpture {
    /// Reads the species' model, if it has one.
    pub fn of_boid(species: &Species) -> Result<Self> {
        let mut sculpture = match read_model(species.model())? {
            Some(model) => Self::new(&model.mesh, &model.textures, species.moves),
            None => Self::new(&built_in_boid(species).meshes[0], &[], species.moves),
        };
        if let Some(color) = species.color.0 {
            let linear = Vec3::from(color.map(|part| (f32::from(part) / 255.0).powf(2.2)));
            sculpture.corners.iter_mut().for_each(|corner| corner.color = linear);
        }
        Ok(sculpture)
    }

    /// Reads the predator's model, if it has one.
    pub fn of_predator(predator: &Predator) -> Result<Self> {
        Ok(match read_model(predator.model())? {
            Some(model) => Self::new(&model.mesh, &model.textures, predator.moves),
            None => Self::new(&built_in_predator(predator, Detail::Fine), &[], predator.moves),
        })
    }

    fn new(mesh: &Mesh, textures: &[Texture], moves: Moves) -> Self {
        let lift = if moves == Moves::Ground { mesh.lift() } else { 0.0 };
        let corners = mesh.vertices.iter().map(|vertex| Corner {
            position: vertex.position + lift * Vec3::Y,
            normal: vertex.normal,
            color: color_of(vertex, textures),
        });
        let mut seen = HashSet::new();
        let is_new = |triangle: &[u32; 3]| {
            let mut corners = *triangle;
            corners.sort_unstable();
            seen.insert(corners)
        };
        Self { corners: corners.collect(), triangles: mesh.triangles.iter().copied().filter(is_new).collect(), lift }
    }
}
