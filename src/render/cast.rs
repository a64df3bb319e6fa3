//! The meshes and textures of a scene's animals.

use glam::Vec2;

use super::bodies::{self, Mesh, Outline, Vertex};
use super::textures::Textures;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::shaders::shared_structs;
use crate::scene::Scene;

pub(super) const HUNTER_BIN: u32 = 31;

shared_structs! {
    Cull;
    Draw {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        base_vertex: u32,
        first_instance: u32,
    }
}

#[derive(Clone)]
pub(crate) struct Cast {
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
    pub(super) textures: Textures,
    /// For each species: its outline, and the least size in pixels for its fine mesh and its medium one.
    pub(super) shapes: Vec<(Outline, Vec2)>,
    /// One for each species at each level of detail.
    pub(super) boids: Vec<Draw>,
    pub(super) predators: Vec<Draw>,
}

impl Cast {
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
            scene.predators.iter().map(|predator| add(bodies::predator(predator.body), HUNTER_BIN)).collect();
        Ok(Self {
            vertices: gpu.constant("vertices", &vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.constant("indices", &triangles, wgpu::BufferUsages::INDEX),
            textures: Textures::new(gpu, textures),
            shapes,
            boids,
            predators,
        })
    }

    /// Whether one cast serves both scenes.
    pub fn is_shared(scenes: [&Scene; 2]) -> bool {
        let [one, other] = scenes.map(|scene| {
            let boids: Vec<_> = scene.species.iter().map(|species| (&species.body, species.stroke())).collect();
            (boids, scene.predators.iter().map(|predator| predator.body).collect::<Vec<_>>())
        });
        one == other
    }

    /// The meshes' bins, and the splats'.
    pub(super) fn bin_count(&self) -> u32 {
        self.boids.len() as u32 + 1
    }
}

#[test]
fn bins_are_numbered_as_the_shaders_assume() {
    use crate::gpu::shaders::{Shader, tests::constant};
    let levels = bodies::Detail::ALL.len() as u32;
    assert_eq!(["HUNTER_BIN", "MESH_LEVELS"].map(|name| constant(Shader::Cull, name)), [HUNTER_BIN, levels]);
}
