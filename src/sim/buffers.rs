//! All the memory of a run, which is allocated once.

use super::params::Params;
use super::sort::{self, Survey};
use super::state::{Flock, Hunt};
use super::tree;
use crate::gpu::Gpu;

pub(crate) struct Buffers {
    pub params: wgpu::Buffer,
    /// The newest state.
    pub flock: Flock,
    /// Sorted by cell. After a step this is the state before it, in the same order as `flock`.
    pub sorted: Flock,
    pub hunt: wgpu::Buffer,
    pub earlier_hunt: wgpu::Buffer,
    pub survey: wgpu::Buffer,
    pub grid: wgpu::Buffer,
    pub tree: wgpu::Buffer,
    pub scratch: sort::Scratch,
}

impl Buffers {
    pub(super) fn new(gpu: &Gpu, count: u32) -> Self {
        Self {
            params: gpu.uniform::<Params>("params"),
            flock: Flock::new(gpu, count),
            sorted: Flock::new(gpu, count),
            hunt: gpu.uniform::<Hunt>("hunt"),
            earlier_hunt: gpu.uniform::<Hunt>("earlier hunt"),
            survey: gpu.uniform::<Survey>("survey"),
            grid: sort::grid_buffer(gpu, count),
            tree: tree::buffer(gpu, count),
            scratch: sort::Scratch::new(gpu, count),
        }
    }

    /// What shaders/sim/search.wgsl reads to search the tree, and with `grid` at 2, the grid.
    pub(super) fn for_search(&self) -> [(u32, &wgpu::Buffer); 5] {
        [(0, &self.params), (1, &self.survey), (3, &self.tree), (10, &self.sorted.places), (11, &self.sorted.motions)]
    }
}
