//! A body at rest, for other programs to draw.

use std::collections::HashSet;

use glam::Vec3;
use image::RgbaImage;

use super::mesh::{Mesh, unpack};
use super::model::texel_near;
use crate::error::Result;
use crate::scene::{PredatorBody, Species};

pub(crate) struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// In linear RGB.
    pub color: Vec3,
}

/// A mesh of length 1, with its nose toward +z. Each triangle is listed once, and is visible from both sides.
pub(crate) struct Sculpture {
    pub corners: Vec<Corner>,
    pub triangles: Vec<[u32; 3]>,
}

impl Sculpture {
    /// Reads the species' model, if it has one.
    pub fn of_boid(species: &Species) -> Result<Self> {
        let mut textures = Vec::new();
        let [fine, ..] = super::boid(species, &mut textures)?.meshes;
        let mut sculpture = Self::new(fine, &textures);
        if let Some(color) = species.color.0 {
            let linear = Vec3::from(color.map(|part| (f32::from(part) / 255.0).powf(2.2)));
            sculpture.corners.iter_mut().for_each(|corner| corner.color = linear);
        }
        Ok(sculpture)
    }

    pub fn of_predator(body: PredatorBody) -> Self {
        Self::new(super::predator(body), &[])
    }

    fn new(mesh: Mesh, textures: &[RgbaImage]) -> Self {
        let corners = mesh.vertices.iter().map(|vertex| Corner {
            position: vertex.position,
            normal: vertex.normal,
            color: (unpack(vertex.front) * texel_near([vertex; 3], textures)).truncate(),
        });
        let mut seen = HashSet::new();
        let is_new = |triangle: &[u32; 3]| {
            let mut corners = *triangle;
            corners.sort_unstable();
            seen.insert(corners)
        };
        Self { corners: corners.collect(), triangles: mesh.triangles.iter().copied().filter(is_new).collect() }
    }
}
