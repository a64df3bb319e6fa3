//! All the memory of a run, which is allocated anew only when its layout changes.

use glam::UVec3;

use super::extras::{self, Extra};
use super::flock::{Flock, Sorted};
use super::params::Params;
use super::scent::Scent;
use super::sort::{self, Survey};
use super::state::Hunt;
use super::{ground, population, tree};
use crate::gpu::{Binding, Gpu};
use crate::scene::Scene;

/// What a scene needs room for.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    /// The most boids.
    pub slots: u32,
    pub has_lives: bool,
    pub has_bands: bool,
    scent_cells: UVec3,
}

impl Layout {
    pub fn new(scene: &Scene) -> Self {
        Self {
            slots: scene.count().max(scene.population_limit()),
            has_lives: scene.has_lives(),
            has_bands: scene.has_bands(),
            scent_cells: scene.scent_cells().0,
        }
    }

    /// Beyond what every boid takes.
    pub fn extra_bytes_per_boid(scene: &Scene) -> u64 {
        let layout = Self::new(scene);
        let extras = u64::from(layout.has_lives) + u64::from(layout.has_bands);
        extras * extras::BYTES_PER_BOID
            + u64::from(scene.is_mortal()) * population::BYTES_PER_BOID
            + u64::from(scene.has_flow()) * ground::BYTES_PER_BOID
    }
}

pub(crate) struct Buffers {
    pub params: wgpu::Buffer,
    /// The newest state.
    pub flock: Flock,
    /// Sorted by cell. After a step this is the state before it, in the same order as `flock`.
    pub sorted: Sorted,
    pub lives: Extra,
    pub bands: Extra,
    pub scent: Scent,
    pub hunt: wgpu::Buffer,
    pub earlier_hunt: wgpu::Buffer,
    pub survey: wgpu::Buffer,
    pub grid: wgpu::Buffer,
    pub tree: wgpu::Buffer,
    pub scratch: sort::Scratch,
    layout: Layout,
}

impl Buffers {
    pub(super) fn new(gpu: &Gpu, layout: Layout) -> Self {
        let slots = layout.slots;
        let grid = sort::grid_buffer(gpu, slots);
        Self {
            params: gpu.buffer::<Params>("params", 1 + u32::from(gpu.inlines_uniforms), wgpu::BufferUsages::UNIFORM),
            flock: Flock::new(gpu, slots),
            sorted: Sorted::new(gpu, slots),
            lives: Extra::new(gpu, if layout.has_lives { slots } else { 0 }),
            bands: Extra::new(gpu, if layout.has_bands { slots } else { 0 }),
            scent: Scent::new(gpu, layout.scent_cells),
            hunt: gpu.uniform::<Hunt>("hunt"),
            earlier_hunt: gpu.uniform::<Hunt>("earlier hunt"),
            survey: gpu.uniform::<Survey>("survey"),
            tree: tree::buffer(gpu, slots),
            scratch: sort::Scratch::new(gpu, slots, &grid),
            grid,
            layout,
        }
    }

    /// With the same hunt and survey, the same pheromone if it fits, and no boids yet.
    pub(super) fn resized(&self, gpu: &Gpu, layout: Layout) -> Self {
        let [hunt, earlier_hunt, survey] = [&self.hunt, &self.earlier_hunt, &self.survey].map(Clone::clone);
        let new = Self { hunt, earlier_hunt, survey, ..Self::new(gpu, layout) };
        if layout.scent_cells == self.layout.scent_cells { Self { scent: self.scent.clone(), ..new } } else { new }
    }

    /// The most boids that there is room for. Kernels run this many threads, and ignore those past the count.
    pub fn slots(&self) -> u32 {
        self.layout.slots
    }

    /// What shaders/sim/search.wgsl reads beside the sorted state. A search of the tree alone needs only three.
    pub fn for_search(&self) -> [(u32, &wgpu::Buffer); 4] {
        [(0, &self.params), (1, &self.survey), (3, &self.tree), (2, &self.grid)]
    }

    /// The arrays that the law reads.
    pub fn for_law(&self) -> Vec<Binding<'_>> {
        let extras = [(14, &self.lives.sorted), (15, &self.bands.sorted), (16, &self.scent.published)];
        self.sorted.reading().into_iter().chain(extras.map(|(binding, array)| (binding, array.resource()))).collect()
    }

    pub fn bytes(&self) -> u64 {
        let Self {
            params, flock, sorted, lives, bands, scent, hunt, earlier_hunt, survey, grid, tree, scratch, ..
        } = self;
        let buffers =
            [[params, hunt, earlier_hunt, survey, grid, tree].as_slice(), &flock.bindings().map(|bound| bound.1)]
                .concat();
        let others = [sorted.bytes(), scratch.bytes(), lives.bytes(), bands.bytes(), scent.bytes()];
        buffers.into_iter().map(wgpu::Buffer::size).chain(others).sum()
    }
}
