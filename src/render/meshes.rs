//! The meshes and textures of a scene's animals.

use glam::Vec2;

use super::bodies::{self, Mesh, Outline, Vertex};
use super::textures::Textures;
use crate::error::Result;
use crate::gpu::{Gpu, PipelineSpec};
use crate::scene::Scene;
use crate::shaders::render::cull::Draw;
use crate::shaders::render::instance::{MESH_LEVELS, PREDATOR_BIN};
use crate::shaders::render::model::{self, TEXTURED};
use crate::shaders::{BindingSet, Buffer};

const _: () = assert!(bodies::Detail::ALL.len() == MESH_LEVELS as usize);

#[derive(Clone)]
pub(crate) struct Meshes {
    pub(super) vertices: Buffer<Vertex>,
    pub(super) indices: Buffer<[u32; 3]>,
    pub(super) textures: Textures,
    /// For each species: its outline, and the least size in pixels for its fine mesh and its medium one.
    pub(super) shapes: Vec<(Outline, Vec2)>,
    /// One for each species at each level of detail.
    pub(super) boids: Vec<Draw>,
    pub(super) predators: Vec<Draw>,
}

impl Meshes {
    /// Reads any models that the scene names.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let (mut vertices, mut triangles) = (Vec::<Vertex>::new(), Vec::<[u32; 3]>::new());
        let mut add = |mesh: Mesh, bin: u32| {
            let draw = Draw {
                index_count: 3 * mesh.triangles.len() as u32,
                first_index: 3 * triangles.len() as u32,
                base_vertex: vertices.len() as u32,
                ..Draw::default()
            };
            vertices.extend(mesh.vertices.into_iter().map(|vertex| Vertex { bin: bin as u8, ..vertex }));
            triangles.extend(mesh.triangles);
            draw
        };
        let (mut textures, mut shapes, mut boids) = (Vec::new(), Vec::new(), Vec::new());
        for species in &scene.species {
            let levels = bodies::boid(species, &mut textures)?;
            shapes.push((levels.outline, levels.mesh_pixels));
            levels.meshes.into_iter().for_each(|mesh| boids.push(add(mesh, boids.len() as u32)));
        }
        let predators =
            scene.predators.iter().map(|predator| add(bodies::predator(predator.body), PREDATOR_BIN)).collect();
        Ok(Self {
            vertices: gpu.filled("vertices", &vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.filled("indices", &triangles, wgpu::BufferUsages::INDEX),
            textures: Textures::new(gpu, textures),
            shapes,
            boids,
            predators,
        })
    }

    /// What shaders/render/model.wgsl reads.
    pub(super) fn bindings(&self) -> BindingSet<'_> {
        model::Bindings { textures: &self.textures.array, repeating: &self.textures.sampler }.into()
    }

    /// Compiles a shader with only what these bodies need.
    pub(super) fn with_switches(&self, spec: PipelineSpec) -> PipelineSpec {
        spec.switch(TEXTURED, self.textures.are_used)
    }

    /// Boids are drawn in bins: one for each of `boids`, and one more for all splats.
    pub(super) fn bin_count(&self) -> u32 {
        self.boids.len() as u32 + 1
    }
}
