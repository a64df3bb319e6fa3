//! The pheromone's grid and kernels.

use glam::{UVec3, Vec3};

use super::buffers::Buffers;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Array, Gpu, Kernel, Store, Task};
use crate::scene::Scene;

shared_structs! {
    Scent;
    ScentGrid {
        origin: Vec3,
        threshold: f32,
        side: Vec3,
        _side: u32,
        cells: UVec3,
        _cells: u32,
    }
}

impl ScentGrid {
    pub fn new(scene: &Scene) -> Self {
        let (cells, side) = scene.scent_cells();
        let origin = -0.5 * side * cells.as_vec3();
        Self { origin, threshold: scene.pheromone.threshold, side, cells, ..Self::default() }
    }
}

#[derive(Clone)]
pub(crate) struct Scent {
    cells: wgpu::Buffer,
    /// Its gradient and level in each cell.
    pub published: Array,
    pub count: u32,
}

impl Scent {
    pub(super) fn new(gpu: &Gpu, cells: UVec3) -> Self {
        let count = cells.element_product();
        let published = Array::new(gpu, "published scent", count, Store::Texture);
        Self { cells: gpu.storage::<[u32; 2]>("scent", count), published, count }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.cells.size() + self.published.bytes()
    }

    pub(super) fn tasks(gpu: &Gpu, buffers: &Buffers, wrap: bool) -> Vec<Task> {
        let Self { cells, published, count } = &buffers.scent;
        if *count == 0 {
            return Vec::new();
        }
        let spec = |entry: &'static str| Shader::Scent.entry(entry).switch("WRAP", wrap);
        let (own, [places, _, _, memories]) = ([(0, &buffers.params), (1, cells)], buffers.flock.bindings());
        vec![
            (Kernel::new(gpu, spec("release"), &[own, [places, memories]].concat()), buffers.slots()),
            (Kernel::with(gpu, spec("spread"), &own, &[(3, published.resource())]), *count),
            (Kernel::with(gpu, spec("publish"), &own, &[(2, published.resource())]), *count),
        ]
    }
}
