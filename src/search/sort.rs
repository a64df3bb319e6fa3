//! The grid, and the kernels that lay it over the flock and sort the boids by its cells.

use super::task::Task;
use crate::flock::Flock;
use crate::gpu::{Kernel, PipelineSpec, Scan};
use crate::shaders::flock::wrap::WRAP;
use crate::shaders::gpu::dispatch::WORKGROUP;
use crate::shaders::search::divide_blocks::{self, TALLY_STRIDE};
use crate::shaders::search::grid::{self, Block, MAX_BLOCKS};
use crate::shaders::search::order_cells::{self, FIRST_RUN, MERGED_PER_THREAD, MergePass};
use crate::shaders::search::{find_bounds, gather, one_cell, sort, sort_extra, tree};
use crate::shaders::{BindingSet, Buffer, EntryPoint};

/// The grid's buffer holds this many words of blocks, and then one word for each cell.
const BLOCK_WORDS: u32 = MAX_BLOCKS * (size_of::<Block>() / size_of::<u32>()) as u32;

/// A flock of up to this many is ranked quickly even if all are in one cell.
pub(crate) const SMALL_FLOCK: u32 = 1024;

pub(super) struct Grid {
    pub buffer: Buffer<u32>,
    /// After a sort: for each sorted boid, its index before it.
    pub sources: Buffer<u32>,
    /// Finds the flock's bounds, and chooses the blocks.
    pub bounds: Task,
    pub cells: CellKernels,
    /// Moves the boids into the sorted copy.
    pub copying: Vec<Task>,
}

/// The kernels that lay the grid and fill the sources.
#[derive(Default)]
pub(super) struct CellKernels {
    /// Chooses the blocks and their cells.
    pub laying: Vec<Task>,
    /// Lists each cell's boids.
    pub listing: Vec<Task>,
    /// Puts each list in order, at a cost that is quadratic in its length.
    pub ranking: Vec<Task>,
    /// Puts them in the same order by a merge sort. `None` for a flock that is too small to gain by it.
    pub merging: Option<Vec<Task>>,
    /// Of the buffers that only these use.
    pub bytes: u64,
}

/// No fewer than `lay_blocks` in find_bounds.wgsl can make, however it rounds.
fn most_blocks(slots: u32) -> u32 {
    let inner = (0.5 * f64::from(slots + 1).cbrt()).ceil() as u32 + 1;
    (inner + 2).pow(3).min(MAX_BLOCKS)
}

fn task(flock: &Flock, entry: EntryPoint, bindings: &BindingSet<'_>, threads: u32) -> Task {
    let spec = PipelineSpec::from(entry).switch(WRAP, flock.scene.world.wraps());
    Kernel::new(&flock.gpu, spec, bindings).on(threads).into()
}

impl Grid {
    pub fn new(flock: &Flock, tree: &Buffer<tree::Box>) -> Self {
        let (gpu, slots) = (&flock.gpu, flock.slots());
        // A cell for each boid that the samples stand for, one for each empty block, and one to end the last run.
        let most_cells = slots.next_multiple_of(TALLY_STRIDE) + most_blocks(slots) + 1;
        let buffer = gpu.storage::<u32>("grid", BLOCK_WORDS + Scan::padded(most_cells));
        let sources = gpu.storage("sources", slots);
        let bindings = flock.buffers.bindings().with(gather::Bindings { sources: &sources });

        let bounds = task(flock, find_bounds::MAIN, &bindings, 1);
        let cells = if slots <= WORKGROUP {
            CellKernels::for_one_cell(flock, &bounds, &buffer, &sources)
        } else {
            CellKernels::new(flock, &bounds, &buffer, &sources, tree)
        };
        let mut copying = vec![task(flock, gather::BOIDS, &bindings, slots)];
        for extra in flock.buffers.extras() {
            let own = sort_extra::Bindings { sources: &sources, newest: &extra.newest, sorted: &extra.sorted };
            copying.push(task(flock, sort_extra::GATHER, &bindings.clone().with(own), slots));
        }
        Self { buffer, sources, bounds, cells, copying }
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.size() + self.sources.size() + self.cells.bytes
    }
}

impl CellKernels {
    fn for_one_cell(flock: &Flock, bounds: &Task, grid: &Buffer<u32>, sources: &Buffer<u32>) -> Self {
        // Only predators and cameras then need the bounds, and a batch has no camera.
        let needs_bounds = !flock.gpu.is_in_batch() || flock.scene.has_predators();
        let bindings = flock.buffers.bindings().with(one_cell::Bindings { grid, sources });
        Self {
            laying: Vec::from_iter(needs_bounds.then(|| bounds.clone())),
            listing: vec![task(flock, one_cell::MAIN, &bindings, 1)],
            ..Self::default()
        }
    }

    fn new(flock: &Flock, bounds: &Task, grid: &Buffer<u32>, sources: &Buffer<u32>, tree: &Buffer<tree::Box>) -> Self {
        let (gpu, slots) = (&flock.gpu, flock.slots());
        let cell_words = grid.skip(BLOCK_WORDS);
        let scan = Scan::new(gpu, &cell_words);
        let tallies = &gpu.storage("tallies", most_blocks(slots));
        let cells = &gpu.storage("cells", slots);
        let arrivals = &gpu.storage("arrivals", slots);
        // The arrival numbers are no longer needed when the sources are written, so the two share a buffer.
        let arrival_numbers = sources;

        let cell_quads = &cell_words.cast();
        let bindings = (flock.buffers.bindings())
            .with(grid::Bindings { grid })
            .with(divide_blocks::Bindings { tallies, grid, cell_quads })
            .with(sort::Bindings { counting: grid, cells, arrival_numbers, arrivals, tree });
        let laying = vec![
            bounds.clone(),
            task(flock, divide_blocks::TALLY, &bindings, slots.div_ceil(TALLY_STRIDE)),
            task(flock, divide_blocks::LAY_OUT, &bindings, 1),
        ];
        let mut listing = vec![task(flock, sort::COUNT, &bindings, slots)];
        listing.extend(scan.dispatches.map(Task::from));
        listing.push(task(flock, sort::SCATTER, &bindings, slots));

        let ordering = |spec: PipelineSpec, [input, output]: [&Buffer<u32>; 2], run: u32, threads: u32| {
            let merge_pass = &gpu.constant("merge pass", MergePass { run });
            let own = order_cells::Bindings { merge_pass, cells, input, output };
            Task::from(Kernel::new(gpu, spec, &bindings.clone().with(own)).on(threads))
        };
        let rank = PipelineSpec::from(order_cells::RANK).with_long_loops();
        let ranking = vec![ordering(rank, [arrivals, sources], 0, slots)];
        let merging = (slots > SMALL_FLOCK).then(|| {
            // An even number, so that the result is back in the sources.
            let passes = slots.div_ceil(FIRST_RUN).next_power_of_two().ilog2().next_multiple_of(2);
            let mut tasks = vec![ordering(order_cells::RANK_IN_RUNS.into(), [arrivals, sources], 0, slots)];
            for (pass, lists) in (0..passes).zip([[sources, arrivals], [arrivals, sources]].into_iter().cycle()) {
                let threads = slots.div_ceil(MERGED_PER_THREAD);
                tasks.push(ordering(order_cells::MERGE.into(), lists, FIRST_RUN << pass, threads));
            }
            tasks
        });
        let bytes = tallies.size() + cells.size() + arrivals.size() + scan.bytes;
        Self { laying, listing, ranking, merging, bytes }
    }
}
