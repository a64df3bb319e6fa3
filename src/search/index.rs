//! The neighbor index: a grid and a tree of boxes over the flock's sorted copy.

use bytemuck::Pod;

use super::sort::Grid;
use super::task::Task;
use super::tree::Tree;
use crate::flock::{Extra, Flock, SortedCopy};
use crate::gpu::{Dispatch, Gpu, Kernel};
use crate::shaders::search::{arrange, grid, reorder, tree};
use crate::shaders::{BindingSet, Buffer, EntryPoint};

/// Each `..._tasks` method gives the work that is still needed, which may be none. The caller must then run it.
pub(crate) struct NeighborIndex {
    grid: Grid,
    tree: Tree,
    /// Whether the tree has been built since the last sort.
    has_tree: bool,
}

impl NeighborIndex {
    pub fn new(flock: &Flock) -> Self {
        let tree = Tree::new(flock);
        Self { grid: Grid::new(flock, &tree.boxes), tree, has_tree: false }
    }

    pub fn bindings(&self) -> BindingSet<'_> {
        BindingSet::from(grid::Bindings { grid: &self.grid.buffer }).with(tree::Bindings { tree: &self.tree.boxes })
    }

    pub fn bytes(&self) -> u64 {
        self.grid.bytes() + self.tree.boxes.size()
    }

    /// Finds the flock's bounds, and nothing more.
    pub fn bounds_task(&self) -> Task {
        self.grid.bounds.clone()
    }

    /// Lays a grid over the newest state, unless that is sorted already. `sort_tasks` must follow.
    pub fn grid_tasks(&self, flock: &Flock) -> Vec<Task> {
        if is_newest_sorted(flock) { Vec::new() } else { self.grid.cells.laying.clone() }
    }

    /// Sorts the newest state into the sorted copy, unless it is there already. `may_be_crowded` changes only how
    /// long that takes.
    pub fn sort_tasks(&mut self, flock: &mut Flock, may_be_crowded: bool) -> Vec<Task> {
        if is_newest_sorted(flock) {
            return Vec::new();
        }
        (flock.sorted_copy, self.has_tree) = (SortedCopy::Newest, false);
        let cells = &self.grid.cells;
        let ordering = cells.merging.as_ref().filter(|_| may_be_crowded).unwrap_or(&cells.ranking);
        [&cells.listing[..], ordering, &self.grid.copying].concat()
    }

    /// Builds the tree over the sorted copy, unless that has been done since the last sort.
    pub fn tree_tasks(&mut self) -> Vec<Task> {
        let was_built = std::mem::replace(&mut self.has_tree, true);
        if was_built { Vec::new() } else { self.tree.building.clone() }
    }

    /// Writes items of 16 bytes, one for each boid in their order before the last sort, to an array in the sorted order.
    pub fn arranging<T: Pod>(&self, gpu: &Gpu, items: &[T], array: &Buffer<T>) -> Dispatch {
        let unsorted = &gpu.filled("unsorted", items, wgpu::BufferUsages::STORAGE).cast();
        let bindings = arrange::Bindings { sources: &self.grid.sources, unsorted, arranged: &array.cast() };
        Kernel::new(gpu, arrange::MAIN, &bindings.into()).on(items.len() as u32)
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
