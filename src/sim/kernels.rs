//! The kernels that change a flock, compiled for what its scene uses.

use super::far_sight::FarSightKernels;
use super::sources::release_tasks;
use crate::flock::{Buffers, Flock, SortedCopy};
use crate::gpu::{Kernel, PipelineSpec, Scan, Store};
use crate::law::Law;
use crate::search::{IndexedFlock, SearchRange, Task};
use crate::shaders::flock::params::MAX_USER_RULES;
use crate::shaders::flock::wrap::WRAP;
use crate::shaders::law::outcome;
use crate::shaders::sim::spread_pheromone::{self, DIFFUSE, PUBLISH, RELEASE};
use crate::shaders::sim::{collect_faults, move_boids, move_predators, population};
use crate::shaders::{BindingSet, EntryPoint};

pub(super) struct StepKernels {
    /// Empty for a scene in which no boid comes or goes.
    pub deaths_and_births: Vec<Task>,
    /// Moves the boids, and then spreads the pheromone.
    pub move_boids: Vec<Task>,
    /// `None` if no species has far sight.
    pub far_sight: Option<FarSightKernels>,
    pub move_predators: Task,
    /// Brings in the predators that are there at step 0.
    pub start_predators: Task,
}

impl StepKernels {
    pub fn new(indexed: &IndexedFlock) -> Self {
        let flock = &indexed.flock;
        let predators = |entry: EntryPoint| {
            let mut task = indexed.search_task(flock.variant().of(entry), SearchRange::Nearest, BindingSet::default());
            // This dispatches one workgroup, which has a thread for each predator. It is too small ever to be sliced.
            task.dispatch.threads = 1;
            task
        };
        Self {
            deaths_and_births: [deaths_and_births(flock), from_sources(flock)].concat(),
            move_boids: [steering(indexed), pheromone(flock)].concat(),
            far_sight: flock.scene.has_far_sight().then(|| FarSightKernels::new(flock)),
            move_predators: predators(move_predators::MAIN),
            start_predators: predators(move_predators::START),
        }
    }
}

fn steering(indexed: &IndexedFlock) -> Vec<Task> {
    let (flock, buffers) = (&indexed.flock, &indexed.flock.buffers);
    let spec = flock.variant().of(move_boids::MAIN).importing(Law::built_in().modules(&flock.scene));
    let last_faults = &flock.gpu.array("rules' faults", 2 * MAX_USER_RULES, Store::Texture);
    let own = move_boids::Bindings { next_lives: &buffers.lives.next, next_bands: &buffers.bands.next };
    let own =
        BindingSet::from(own).with(outcome::Bindings { next_rule_memories: &buffers.rule_memories.next, last_faults });
    let mut tasks = vec![indexed.search_task(spec, SearchRange::Neighbors, own).calibrating_budget()];
    for extra in [&buffers.lives, &buffers.bands, &buffers.rule_memories].into_iter().filter(|extra| extra.slots > 0) {
        tasks.push(extra.store(&flock.gpu, &extra.next, &buffers.bindings()).into());
    }
    if !flock.scene.rules.is_empty() {
        let bindings = buffers.bindings().with(collect_faults::Bindings { last_faults });
        tasks.push(task(flock, collect_faults::MAIN, &bindings, 1));
    }
    tasks
}

fn task(flock: &Flock, entry: EntryPoint, bindings: &BindingSet<'_>, threads: u32) -> Task {
    let spec = PipelineSpec::from(entry).switch(WRAP, flock.scene.world.wraps());
    Kernel::new(&flock.gpu, spec, bindings).on(threads).into()
}

fn pheromone(flock: &Flock) -> Vec<Task> {
    let cells = flock.buffers.pheromone.cell_count;
    let kernels = [(RELEASE, flock.slots()), (DIFFUSE, cells), (PUBLISH, cells)];
    kernels.into_iter().filter_map(|(entry, threads)| pheromone_task(flock, entry, threads)).collect()
}

/// `None` in a scene with no pheromone.
fn pheromone_task(flock: &Flock, entry: EntryPoint, threads: u32) -> Option<Task> {
    let pheromone = &flock.buffers.pheromone;
    let own = spread_pheromone::Bindings { cells: &pheromone.cells, published: &pheromone.published };
    (pheromone.cell_count > 0).then(|| task(flock, entry, &flock.buffers.bindings().with(own), threads))
}

/// Works out again what the boids smell, from the pheromone's levels and the size of its cells.
pub(super) fn publish_pheromone(flock: &Flock) {
    if let Some(task) = pheromone_task(flock, PUBLISH, flock.buffers.pheromone.cell_count) {
        flock.gpu.dispatch([&task.dispatch]);
    }
}

fn from_sources(flock: &Flock) -> Vec<Task> {
    let mut tasks = release_tasks(flock);
    if flock.scene.has_sources() && flock.scene.evolution.enabled {
        tasks.push(task(flock, population::ASSIGN_GENES, &flock.buffers.bindings(), flock.slots()));
    }
    tasks
}

fn deaths_and_births(flock: &Flock) -> Vec<Task> {
    if !flock.scene.has_deaths() {
        return Vec::new();
    }
    let (gpu, slots) = (&flock.gpu, flock.slots());
    let ranks = &gpu.storage("ranks", Scan::padded(2 * slots.max(1) + 1));
    let (holes, caught) = (&gpu.storage("holes", slots), &gpu.storage("caught", 1));
    let Buffers { params, bands, sights, rule_memories, .. } = &flock.buffers;
    let bindings_with = |extra| {
        flock.buffers.bindings().with(population::Bindings { ranks, holes, caught, extra, writable_params: params })
    };
    let bindings = bindings_with(&bands.newest);
    let mut tasks = vec![task(flock, population::MARK, &bindings, slots)];
    tasks.extend(Scan::new(gpu, ranks).dispatches.map(Task::from));
    tasks.extend([population::LIST_HOLES, population::FILL_HOLES].map(|entry| task(flock, entry, &bindings, slots)));
    for extra in [bands, sights, rule_memories].into_iter().filter(|extra| extra.slots > 0) {
        tasks.push(task(flock, population::FILL_EXTRA_HOLES, &bindings_with(&extra.newest), slots));
    }
    tasks.push(task(flock, population::UPDATE_COUNTS, &bindings, 1));
    tasks
}

/// With evolution, gives genes and energy to the boids that have none.
pub(super) fn assign_genes(flock: &mut Flock) {
    if flock.scene.evolution.enabled {
        let kernel = Kernel::new(&flock.gpu, population::ASSIGN_GENES, &flock.buffers.bindings());
        flock.gpu.dispatch([&kernel.on(flock.slots())]);
        flock.sorted_copy = SortedCopy::Stale;
    }
}
