// A counting sort of the boids by cell. `count` counts each cell's boids, a prefix sum turns the counts into starts,
// and `scatter` lists each cell's boids. Then order_cells.wgsl puts each list in order, and gather.wgsl copies them.

import package::flock::bounds::bounds;
import package::flock::newest::places;
import package::flock::params::params;
import package::flock::wrap::wrap;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::search::grid::{Block, MAX_BLOCKS, block_cells, block_index, cell_coords, grid, row_major};
import package::search::tree::{Box, EMPTY, ROOT};

// `Grid`, while its cells hold counts.
struct CountingGrid {
    blocks: array<Block, MAX_BLOCKS>,
    counts: array<atomic<u32>>,
}

var<storage, read_write> counting: CountingGrid;
// Each boid's cell.
var<storage, read_write> cells: array<u32>;
// How many boids were counted into its cell before each. It depends on the threads' timing, so it differs between runs.
var<storage, read_write> arrival_numbers: array<u32>;
// The boids' indices, cell by cell, in the order in which they were counted.
var<storage, read_write> arrivals: array<u32>;
var<storage, read_write> tree: array<Box>;

@compute @workgroup_size(WORKGROUP)
fn count(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let position = wrap(places[index].position);
    let block = counting.blocks[block_index(bounds, position)];
    let cell = block.first_cell + row_major(cell_coords(block, position), block_cells(block));
    cells[index] = cell;
    arrival_numbers[index] = atomicAdd(&counting.counts[cell], 1u);
}

@compute @workgroup_size(WORKGROUP)
fn scatter(thread: Thread) {
    let index = thread_index(thread);
    if index == 0u {
        // The tree is of the old order, and a step does not always build a new one.
        tree[ROOT] = EMPTY;
    }
    if index >= params.count {
        return;
    }
    arrivals[grid.starts[cells[index]] + arrival_numbers[index]] = index;
}
