// A stable counting sort of the boids by cell. `count` counts each cell's boids, a prefix sum turns the counts into
// starts, `scatter` lists each cell's boids, `rank` puts each list in order, and `gather` copies the boids' state.

import package::common::math::largest;
import package::flock::boid::Place;
import package::flock::bounds::bounds;
import package::flock::bounds_mut::bounds as writable_bounds;
import package::flock::newest::{memories, motions, places, poses};
import package::flock::params::{params, sliced_thread_index};
import package::flock::sorted_mut::{store_memory, store_motion, store_place, store_pose};
import package::flock::wrap::wrap;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::search::grid::{Block, MAX_BLOCKS, block_cells, block_index, cell_coords, grid, row_major};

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
// The same, but in rising order within each cell: for each sorted boid, its index before the sort.
var<storage, read_write> sources: array<u32>;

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
    if index >= params.count {
        return;
    }
    arrivals[grid.starts[cells[index]] + arrival_numbers[index]] = index;
}

// Sums of floats depend on their order, so a run repeats only if the order within each cell does.
@compute @workgroup_size(WORKGROUP)
fn rank(thread: Thread) {
    let index = sliced_thread_index(thread);
    if index >= params.count {
        return;
    }
    let cell = cells[index];
    let start = grid.starts[cell];
    let end = grid.starts[cell + 1u];
    var destination = start;
    for (var other = start; other < end; other++) {
        destination += u32(arrivals[other] < index);
    }
    sources[destination] = index;
}

// Up to this many steps' lengths from the origin, a 32-bit position can still resolve a sixteenth of a step.
const MOST_STEPS_FROM_ORIGIN: f32 = 524288.0;

fn has_enough_precision(position: vec3f, velocity: vec3f) -> bool {
    let speed = length(velocity);
    let farthest = MOST_STEPS_FROM_ORIGIN * params.dt * max(speed, params.slowest_cruise);
    return speed == 0.0 || largest(abs(position)) <= farthest;
}

@compute @workgroup_size(WORKGROUP)
fn gather(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let source = sources[index];
    let place = places[source];
    let motion = motions[source];
    store_place(index, Place(wrap(place.position), place.id));
    store_motion(index, motion);
    store_pose(index, poses[source]);
    store_memory(index, memories[source]);
    if !has_enough_precision(wrap(place.position), motion.velocity) {
        writable_bounds.is_too_far = 1u;
    }
}
