//! The tree of boxes over the sorted boids, for searches that reach further than the grid serves well.

use super::task::Task;
use crate::flock::Flock;
use crate::gpu::Kernel;
use crate::shaders::search::build_tree::{self, Levels};
use crate::shaders::search::tree::{self, LEAF_BOIDS};
use crate::shaders::{Buffer, EntryPoint};

const LEVELS_PER_DISPATCH: u32 = 4;

pub(super) struct Tree {
    pub boxes: Buffer<tree::Box>,
    /// From the leaves up.
    pub building: Vec<Task>,
}

impl Tree {
    pub fn new(flock: &Flock) -> Self {
        let (gpu, leaves) = (&flock.gpu, flock.slots().div_ceil(LEAF_BOIDS).next_power_of_two());
        let boxes = gpu.storage("tree", 2 * leaves);
        let task = |entry: EntryPoint, levels: Levels, threads: u32| {
            let levels = &gpu.constant("levels", levels);
            let bindings = flock.buffers.bindings().with(build_tree::Bindings { tree: &boxes, levels });
            Task::from(Kernel::new(gpu, entry, &bindings).on(threads))
        };
        let mut building = vec![task(build_tree::LEAVES, Levels::default(), leaves)];
        let mut done = leaves;
        while done > 1 {
            let top = (done >> LEVELS_PER_DISPATCH).max(1);
            building.push(task(build_tree::BRANCHES, Levels { done, top }, done - top));
            done = top;
        }
        Self { boxes, building }
    }
}
