//! Finds neighbors, for steering and for measuring: the index that makes a search quick, and the scheduler that keeps
//! it from taking too long at once.

mod index;
mod links;
#[cfg(not(target_family = "wasm"))]
mod points;
mod probes;
mod scheduler;
mod sort;
mod task;
mod tree;
mod work;
mod workload;

pub(crate) use index::NeighborIndex;
pub use links::Link;
#[cfg(not(target_family = "wasm"))]
pub(crate) use points::KdTree;
#[cfg(not(target_family = "wasm"))]
pub use points::{Nearest, Pairs, nearest_neighbors, pairs_within};
pub(crate) use scheduler::{Progress, Scheduler};
pub(crate) use sort::SMALL_FLOCK;
pub(crate) use task::{SearchRange, Task, TaskQueue};
pub(crate) use work::SearchWork;
pub(crate) use workload::{most_work, work};

use crate::error::Result;
use crate::flock::{Animal, Flock, SortedCopy};
use crate::gpu::{Kernel, PipelineSpec};
use crate::shaders::BindingSet;

/// A flock, with all that is needed to search it.
pub(crate) struct IndexedFlock {
    pub flock: Flock,
    pub index: NeighborIndex,
    pub scheduler: Scheduler,
}

impl IndexedFlock {
    pub fn new(flock: Flock) -> Self {
        let index = NeighborIndex::new(&flock);
        Self { scheduler: Scheduler::new(&flock, &index), index, flock }
    }

    /// `Flock::fill`, which also has the scheduler forget how dense the flock was.
    pub fn fill(&mut self, kept: u32, boids: impl Iterator<Item = Animal>) -> Result<()> {
        self.scheduler.forget_density();
        self.flock.fill(kept, boids)
    }

    /// For the flock and for its index.
    pub fn bindings(&self) -> BindingSet<'_> {
        self.flock.bindings().with(self.index.bindings())
    }

    /// Of the GPU's memory that the flock and its index take.
    pub fn bytes(&self) -> u64 {
        self.flock.buffers.bytes() + self.index.bytes()
    }

    /// A kernel that searches, with a thread for each boid. The scheduler may dispatch it a slice at a time, so it must
    /// number its threads by `sliced_thread_index`.
    pub fn search_task<'a>(&'a self, spec: PipelineSpec, range: SearchRange, own: impl Into<BindingSet<'a>>) -> Task {
        let kernel = Kernel::new(&self.flock.gpu, spec.with_long_loops(), &self.bindings().with(own));
        Task::search(kernel.on(self.flock.slots()), range)
    }

    /// Brings the index up to date with the newest state.
    pub fn search_newest(&mut self) -> Result<Search<'_>> {
        let mut tasks = self.index.grid_tasks(&self.flock);
        tasks.extend(self.index.sort_tasks(&mut self.flock, self.scheduler.workload.may_be_crowded()));
        tasks.extend(self.index.tree_tasks());
        self.run_or_discard_index(tasks)
    }

    /// Indexes the state that a frame is drawn from, so that an index means the same boid to a search and to the
    /// renderer.
    /// After a step, that is the state before it: sorting the newest would overwrite the previous state, which the
    /// frame blends from.
    pub fn search_drawn(&mut self) -> Result<Search<'_>> {
        if self.flock.sorted_copy == SortedCopy::Stale {
            self.search_newest()?;
        }
        let mut tasks = self.index.tree_tasks();
        if self.flock.sorted_copy == SortedCopy::Newest {
            tasks.extend(NeighborIndex::reorder_tasks(&self.flock));
            self.flock.sorted_copy = SortedCopy::NewestInSameOrder;
        }
        self.run_or_discard_index(tasks)
    }

    /// Undoes any reordering by `search_drawn`. Sums and births depend on the boids' order, so a run would otherwise
    /// depend on whether it was drawn. Call it before the newest state is changed or saved.
    pub fn restore_order(&mut self) {
        if self.flock.sorted_copy == SortedCopy::NewestInSameOrder {
            self.index.undo_reorder(&mut self.flock);
        }
    }

    fn run_or_discard_index(&mut self, tasks: Vec<Task>) -> Result<Search<'_>> {
        self.scheduler.run(tasks).inspect_err(|_| self.flock.sorted_copy = SortedCopy::Stale)?;
        Ok(Search(self))
    }

    /// For a caller that cannot wait: takes in the probes' answer, or asks for one if the scheduler needs it. Returns
    /// whether an answer is still to come. `can_ask` must be false in the middle of a step.
    pub fn learn_density(&mut self, can_ask: bool) -> Result<bool> {
        self.scheduler.poll_probes()?;
        let is_unknown = SearchRange::ALL.into_iter().any(|range| self.scheduler.workload.tests(range).is_none());
        if is_unknown && can_ask {
            if self.flock.sorted_copy == SortedCopy::Stale {
                self.search_newest()?;
            }
            self.scheduler.ask_probes();
        }
        Ok(is_unknown)
    }
}

/// A flock whose index is up to date. It lets searches run, and gives no way to change the flock.
pub(crate) struct Search<'a>(&'a mut IndexedFlock);

impl std::ops::Deref for Search<'_> {
    type Target = IndexedFlock;

    fn deref(&self) -> &IndexedFlock {
        self.0
    }
}

impl Search<'_> {
    /// As `Scheduler::run`.
    pub fn run(&mut self, tasks: impl IntoIterator<Item = Task>) -> Result<()> {
        self.0.scheduler.run(tasks)
    }
}
