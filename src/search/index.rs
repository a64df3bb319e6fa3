//! The neighbor index: a grid and a tree of boxes over the flock's sorted copy.

use super::sort::Grid;
use super::task::Task;
use super::tree::Tree;
use crate::flock::{Extra, Flock, SortedCopy};
use crate::gpu::Kernel;
use crate::shaders::search::{grid, reorder, tree};
use crate::shaders::{BindingSet, EntryPoint};

/// Each `..._tasks` method gives the work that is still needed, which may be none. The caller must then run it.
pub(crate) struct NeighborIndex {
    grid: Grid,
    tree: Tree,
    /// Whether the tree has been built since the last sort.
    has_tree: bool,
}

impl NeighborIndex {
    pub fn new(flock: &Flock) -> Self {
        Self { grid: Grid::new(flock), tree: Tree::new(flock), has_tree: false }
    }

    pub fn bindings(&self) -> BindingSet<'_> {
        BindingSet::from(grid::Bindings { grid: &self.grid.buffer }).with(tree::Bindings { tree: &self.tree.boxes })
    }

    pub fn bytes(&self) -> u64 {
        self.grid.bytes + self.tree.boxes.size()
    }

    /// Finds the flock's bounds, and nothing more.
    pub fn bounds_task(&self) -> Task {
        self.grid.laying[0].clone()
    }

    /// Lays a grid over the newest state, unless that is sorted already. `sort_tasks` must follow.
    pub fn grid_tasks(&self, flock: &Flock) -> Vec<Task> {
        if is_newest_sorted(flock) { Vec::new() } else { self.grid.laying.clone() }
    }

    /// Sorts the newest state into the sorted copy, unless it is there already.
    pub fn sort_tasks(&mut self, flock: &mut Flock) -> Vec<Task> {
        if is_newest_sorted(flock) {
            return Vec::new();
        }
        (flock.sorted_copy, self.has_tree) = (SortedCopy::Newest, false);
        [&self.grid.counting[..], &self.grid.copying].concat()
    }

    /// Builds the tree over the sorted copy, unless that has been done since the last sort.
    pub fn tree_tasks(&mut self) -> Vec<Task> {
        let was_built = std::mem::replace(&mut self.has_tree, true);
        if was_built { Vec::new() } else { self.tree.building.clone() }
    }

    /// Lays a grid and counts the boids in its cells. That is all that the probes need, and it is quick however dense
    /// the flock is. It leaves the grid unfit for a search until the next sort.
    pub(super) fn counting_tasks(&self) -> Vec<Task> {
        [&self.grid.laying[..], &self.grid.counting].concat()
    }

    /// Copies the sorted state over the newest.
    pub fn reorder_tasks(flock: &Flock) -> Vec<Task> {
        let (gpu, bindings) = (&flock.gpu, flock.buffers.bindings());
        let mut dispatches = vec![Kernel::new(gpu, reorder::MAIN, &bindings).on(flock.slots())];
        dispatches.extend(flock.buffers.extras().map(|extra| extra.store(gpu, &extra.sorted, &bindings)));
        dispatches.into_iter().map(Task::from).collect()
    }

    /// Copies the sorted state over the newest, in the order that the boids had before the sort.
    pub fn undo_reorder(&self, flock: &mut Flock) {
        let dispatch = |entry: EntryPoint, extra: &Extra| {
            let (sorted_extra, newest_extra) = (&extra.sorted, &extra.newest);
            let own = reorder::Bindings { sources: &self.grid.sources, sorted_extra, newest_extra };
            Kernel::new(&flock.gpu, entry, &flock.buffers.bindings().with(own)).on(flock.slots())
        };
        // The first kernel ignores the extra state that it is given.
        let mut dispatches = vec![dispatch(reorder::UNDO, &flock.buffers.lives)];
        dispatches.extend(flock.buffers.extras().map(|extra| dispatch(reorder::UNDO_EXTRA, extra)));
        flock.gpu.dispatch(&dispatches);
        flock.sorted_copy = SortedCopy::Newest;
    }
}

fn is_newest_sorted(flock: &Flock) -> bool {
    matches!(flock.sorted_copy, SortedCopy::Newest | SortedCopy::NewestInSameOrder)
}
