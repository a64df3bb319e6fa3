//! All the memory of a run, which is allocated anew only when its count changes.

use super::flock::{Flock, Sorted};
use super::params::Params;
use super::sort::{self, Survey};
use super::state::Hunt;
use super::tree;
use crate::gpu::Gpu;

pub(crate) struct Buffers {
    pub params: wgpu::Buffer,
    /// The newest state.
    pub flock: Flock,
    /// Sorted by cell. After a step this is the state before it, in the same order as `flock`.
    pub sorted: Sorted,
    pub hunt: wgpu::Buffer,
    pub earlier_hunt: wgpu::Buffer,
    pub survey: wgpu::Buffer,
    pub grid: wgpu::Buffer,
    pub tree: wgpu::Buffer,
    pub scratch: sort::Scratch,
}

impl Buffers {
    pub(super) fn new(gpu: &Gpu, count: u32) -> Self {
        let grid = sort::grid_buffer(gpu, count);
        Self {
            params: gpu.buffer::<Params>("params", 1 + u32::from(gpu.inlines_uniforms), wgpu::BufferUsages::UNIFORM),
            flock: Flock::new(gpu, count),
            sorted: Sorted::new(gpu, count),
            hunt: gpu.uniform::<Hunt>("hunt"),
            earlier_hunt: gpu.uniform::<Hunt>("earlier hunt"),
            survey: gpu.uniform::<Survey>("survey"),
            tree: tree::buffer(gpu, count),
            scratch: sort::Scratch::new(gpu, count, &grid),
            grid,
        }
    }

    /// For another count, with the same hunt and survey, and no boids yet.
    pub(super) fn resized(&self, gpu: &Gpu, count: u32) -> Self {
        let [hunt, earlier_hunt, survey] = [&self.hunt, &self.earlier_hunt, &self.survey].map(Clone::clone);
        Self { hunt, earlier_hunt, survey, ..Self::new(gpu, count) }
    }

    /// What shaders/sim/search.wgsl reads beside the sorted state. A search of the tree alone needs only three.
    pub fn for_search(&self) -> [(u32, &wgpu::Buffer); 4] {
        [(0, &self.params), (1, &self.survey), (3, &self.tree), (2, &self.grid)]
    }

    pub fn bytes(&self) -> u64 {
        let Self { params, flock, sorted, hunt, earlier_hunt, survey, grid, tree, scratch } = self;
        let buffers =
            [[params, hunt, earlier_hunt, survey, grid, tree].as_slice(), &flock.bindings().map(|bound| bound.1)]
                .concat();
        buffers.into_iter().map(wgpu::Buffer::size).sum::<u64>() + sorted.bytes() + scratch.bytes()
    }
}
