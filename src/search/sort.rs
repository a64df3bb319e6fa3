//! The grid, and the kernels that lay it over the flock and sort the boids by its cells.

use super::task::{SearchRange, Task};
use crate::flock::Flock;
use crate::gpu::{Kernel, PipelineSpec, Scan};
use crate::shaders::flock::wrap::WRAP;
use crate::shaders::search::divide_blocks::{self, TALLY_STRIDE};
use crate::shaders::search::grid::{self, Block, MAX_BLOCKS};
use crate::shaders::search::{find_bounds, sort, sort_extra};
use crate::shaders::{Buffer, EntryPoint};

/// The grid's buffer holds this many words of blocks, and then one word for each cell.
const BLOCK_WORDS: u32 = MAX_BLOCKS * (size_of::<Block>() / size_of::<u32>()) as u32;

pub(super) struct Grid {
    pub buffer: Buffer<u32>,
    /// After a sort: for each sorted boid, its index before it.
    pub sources: Buffer<u32>,
    /// Finds the flock's bounds, and then chooses the blocks and their cells.
    pub laying: Vec<Task>,
    /// Counts each cell's boids, and from that finds where each cell starts.
    pub counting: Vec<Task>,
    /// Moves the boids into the sorted copy.
    pub copying: Vec<Task>,
    /// Of all its buffers.
    pub bytes: u64,
}

impl Grid {
    pub fn new(flock: &Flock) -> Self {
        let (gpu, slots) = (&flock.gpu, flock.slots());
        // A cell for each boid that the samples stand for, one for each empty block, and one to end the last run.
        let most_cells = slots.next_multiple_of(TALLY_STRIDE) + MAX_BLOCKS + 1;
        let buffer = gpu.storage::<u32>("grid", BLOCK_WORDS + Scan::padded(most_cells));
        let cell_words = buffer.skip(BLOCK_WORDS);
        let scan = Scan::new(gpu, &cell_words);
        let tallies = &gpu.storage("tallies", MAX_BLOCKS);
        let cells = &gpu.storage("cells", slots);
        let arrival_numbers = &gpu.storage("arrival numbers", slots);
        let arrivals = &gpu.storage("arrivals", slots);
        // The arrival numbers are no longer needed when the sources are written, so the two share a buffer.
        let sources = arrival_numbers;

        let cell_quads = &cell_words.cast();
        let bindings = (flock.buffers.bindings())
            .with(grid::Bindings { grid: &buffer })
            .with(divide_blocks::Bindings { tallies, grid: &buffer, cell_quads })
            .with(sort::Bindings { counting: &buffer, cells, arrival_numbers, arrivals, sources });
        let spec = |entry: EntryPoint| PipelineSpec::from(entry).switch(WRAP, flock.scene.world.wraps());
        let task = |entry: EntryPoint, threads: u32| Task::from(Kernel::new(gpu, spec(entry), &bindings).on(threads));

        let laying = vec![
            task(find_bounds::MAIN, 1),
            task(divide_blocks::TALLY, slots.div_ceil(TALLY_STRIDE)),
            task(divide_blocks::LAY_OUT, 1),
        ];
        let mut counting = vec![task(sort::COUNT, slots)];
        counting.extend(scan.dispatches.map(Task::from));
        let rank = Kernel::new(gpu, spec(sort::RANK).with_long_loops(), &bindings).on(slots);
        let mut copying =
            vec![task(sort::SCATTER, slots), Task::search(rank, SearchRange::Cell), task(sort::GATHER, slots)];
        for extra in flock.buffers.extras() {
            let own = sort_extra::Bindings { sources, newest: &extra.newest, sorted: &extra.sorted };
            copying.push(Kernel::new(gpu, sort_extra::GATHER, &bindings.clone().with(own)).on(slots).into());
        }
        let scratch_bytes = tallies.size() + cells.size() + arrival_numbers.size() + arrivals.size() + scan.bytes;
        Self { bytes: buffer.size() + scratch_bytes, buffer, sources: sources.clone(), laying, counting, copying }
    }
}
