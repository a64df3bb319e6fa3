//! The pheromone's grid and kernels.

use glam::{UVec3, Vec3};

use super::Origin;
use super::buffers::Buffers;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Array, Gpu, Kernel, Store, Task};
use crate::scene::{Edges, Scene};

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
    pub fn new(scene: &Scene, origin: Origin) -> Self {
        let (cells, side) = scene.scent_cells();
        let corner = -0.5 * side * cells.as_vec3();
        // A world with no edges is wherever the run starts.
        let origin = if scene.world.edges == Edges::Steer { origin.to_local(corner) } else { corner };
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
