//! The meshes of a scene's animals, in one pair of buffers.

use super::bodies::{self, Detail, Mesh, Vertex};
use super::view::Look;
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

pub(super) struct Cast {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub looks: Vec<Look>,
    /// One for each species at each level of detail.
    pub boids: Vec<Draw>,
    pub predators: Vec<Draw>,
}

impl Cast {
    pub fn new(gpu: &Gpu, scene: &Scene) -> Self {
        let (mut vertices, mut indices) = (Vec::<Vertex>::new(), Vec::<u16>::new());
        let mut add = |mut mesh: Mesh, bin: u32| {
            let draw = Draw {
                index_count: mesh.indices.len() as u32,
                first_index: indices.len() as u32,
                base_vertex: vertices.len() as u32,
                ..Draw::default()
            };
            mesh.vertices.iter_mut().for_each(|vertex| vertex.tags[0] = bin as u8);
            vertices.extend(mesh.vertices);
            indices.extend(mesh.indices);
            draw
        };
        let meshes =
            scene.species.iter().flat_map(|species| Detail::ALL.map(|detail| bodies::boid(species.body, detail)));
        let boids = meshes.zip(0..).map(|(mesh, bin)| add(mesh, bin)).collect();
        let predators =
            scene.predators.iter().map(|predator| add(bodies::predator(predator.body), HUNTER_BIN)).collect();
        Self {
            vertices: gpu.constant("vertices", &vertices, wgpu::BufferUsages::VERTEX),
            indices: gpu.constant("indices", &indices, wgpu::BufferUsages::INDEX),
            looks: scene.species.iter().map(|species| Look::of(&bodies::boid(species.body, Detail::Fine))).collect(),
            boids,
            predators,
        }
    }

    /// The meshes' bins, and the splats'.
    pub fn bin_count(&self) -> u32 {
        self.boids.len() as u32 + 1
    }
}

#[test]
fn bins_are_numbered_as_the_shaders_assume() {
    use crate::gpu::shaders::{Shader, tests::constant};
    let levels = Detail::ALL.len() as u32;
    assert_eq!(["HUNTER_BIN", "MESH_LEVELS"].map(|name| constant(Shader::Cull, name)), [HUNTER_BIN, levels]);
}
