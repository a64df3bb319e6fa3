//! All of a flock's memory on the GPU.

use super::boids::{Boids, SortedBoids};
use super::extra::Extra;
use super::far_sight::SightCells;
use super::layout::Layout;
use super::pheromone::Pheromone;
use crate::gpu::Gpu;
use crate::shaders::flock::boid::MAX_SPECIES;
use crate::shaders::flock::bounds::FlockBounds;
use crate::shaders::flock::params::Params;
use crate::shaders::flock::run_state::RunState;
use crate::shaders::{BindingSet, Buffer, flock};

pub(crate) struct Buffers {
    pub layout: Layout,
    pub params: Buffer<Params>,
    pub newest: Boids,
    /// `Flock::sorted_copy` says which state this holds.
    pub sorted: SortedBoids,
    pub lives: Extra,
    pub bands: Extra,
    pub sights: Extra,
    /// The four numbers that the scene's own rules keep.
    pub rule_memories: Extra,
    pub sight_cells: SightCells,
    pub pheromone: Pheromone,
    /// For each species, how many have yet to come out of its source.
    pub waiting: Buffer<u32>,
    pub run_state: Buffer<RunState>,
    /// As it was before the last step.
    pub previous_run_state: Buffer<RunState>,
    pub bounds: Buffer<FlockBounds>,
}

impl Buffers {
    pub(super) fn new(gpu: &Gpu, layout: Layout) -> Self {
        let slots = layout.slots;
        let sight_slots = if layout.has_far_sight { slots } else { 0 };
        Self {
            layout,
            params: gpu.buffer("params", gpu.faults.params_length(), wgpu::BufferUsages::UNIFORM),
            newest: Boids::new(gpu, slots),
            sorted: SortedBoids::new(gpu, slots),
            lives: Extra::new(gpu, if layout.has_lives { slots } else { 0 }),
            bands: Extra::new(gpu, if layout.has_bands { slots } else { 0 }),
            sights: Extra::read_only(gpu, sight_slots),
            rule_memories: Extra::new(gpu, if layout.has_rule_memory { slots } else { 0 }),
            sight_cells: SightCells::new(gpu, sight_slots),
            pheromone: Pheromone::new(gpu, layout.pheromone_cells),
            waiting: gpu.storage("waiting", MAX_SPECIES),
            run_state: gpu.uniform("run state"),
            previous_run_state: gpu.uniform("previous run state"),
            bounds: gpu.uniform("bounds"),
        }
    }

    /// New buffers with no boids in them. They share the run's state and bounds, and the pheromone if its grid is the
    /// same.
    pub fn resized(&self, gpu: &Gpu, layout: Layout) -> Self {
        let mut new = Self::new(gpu, layout);
        new.run_state = self.run_state.clone();
        new.previous_run_state = self.previous_run_state.clone();
        new.bounds = self.bounds.clone();
        if layout.pheromone_cells == self.layout.pheromone_cells {
            new.pheromone = self.pheromone.clone();
        }
        new
    }

    pub fn all_extras(&self) -> [&Extra; 4] {
        [&self.lives, &self.bands, &self.sights, &self.rule_memories]
    }

    /// Those that the scene uses.
    pub fn extras(&self) -> impl Iterator<Item = &Extra> {
        self.all_extras().into_iter().filter(|extra| extra.slots > 0)
    }

    /// For every variable that holds the flock, in the files under shaders/flock/.
    pub fn bindings(&self) -> BindingSet<'_> {
        let Self { params, run_state, previous_run_state, bounds, .. } = self;
        let Boids { places, motions, poses, memories } = &self.newest;
        let lives = &self.lives.newest;
        let SortedBoids { sorted_places, sorted_motions, sorted_poses, sorted_memories } = &self.sorted;
        let (sorted_lives, sorted_bands, sorted_sights) = (&self.lives.sorted, &self.bands.sorted, &self.sights.sorted);
        BindingSet::from(flock::params::Bindings { params })
            .with(flock::newest::Bindings { places, motions, poses, memories, lives })
            .with(flock::newest_mut::Bindings { places, motions, poses, memories, lives })
            .with(flock::sorted::Bindings {
                sorted_places,
                sorted_motions,
                sorted_poses,
                sorted_memories,
                sorted_lives,
                sorted_bands,
                sorted_sights,
                sorted_rule_memories: &self.rule_memories.sorted,
            })
            .with(flock::sorted_mut::Bindings { sorted_places, sorted_motions, sorted_poses, sorted_memories })
            .with(flock::run_state::Bindings { run_state, previous_run_state })
            .with(flock::run_state_mut::Bindings { run_state, previous_run_state })
            .with(flock::run_state_storage::Bindings { run_state })
            .with(flock::bounds::Bindings { bounds })
            .with(flock::bounds_mut::Bindings { bounds })
            .with(flock::pheromone::Bindings { pheromone: &self.pheromone.published })
    }

    pub fn bytes(&self) -> u64 {
        let small = self.params.size() + self.run_state.size() + self.previous_run_state.size() + self.bounds.size();
        let extras = self.all_extras().map(Extra::bytes).iter().sum::<u64>() + self.sight_cells.bytes();
        small + self.newest.bytes() + self.sorted.bytes() + extras + self.pheromone.bytes()
    }
}
