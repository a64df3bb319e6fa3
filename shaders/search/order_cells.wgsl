// Puts the boids of each cell in order. Sums of floats depend on their order, so a run repeats only if this does.
//
// A cell's boids keep the order that they had. But a clump can be finer than any grid, so a crowded cell is put in
// Morton's order instead, which lets the tree divide it further.
//
// There are two ways to the same result. `rank` is one dispatch, and quadratic in a cell's count. `rank_in_runs` and the
// passes of `merge` are a merge sort, whose cost does not depend on how crowded a cell is.

import package::flock::newest::places;
import package::flock::params::params;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::search::grid::grid;
import package::search::morton::precedes;

// A cell with more boids than this is crowded.
const CROWDED: u32 = 32u;
// The length of the runs that the first pass of `merge` is given.
const FIRST_RUN: u32 = 8u;
// At most twice FIRST_RUN, so that a thread stays within one pair of runs.
const MERGED_PER_THREAD: u32 = 16u;

struct MergePass {
    // The length of the runs that are in order already.
    run: u32,
}

var<uniform> merge_pass: MergePass;
// Each boid's cell.
var<storage> cells: array<u32>;
// The boids' indices, cell by cell.
var<storage> input: array<u32>;
var<storage, read_write> output: array<u32>;

// The start and the end of a boid's cell in the lists.
fn cell_range(index: u32) -> vec2u {
    let cell = cells[index];
    return vec2u(grid.starts[cell], grid.starts[cell + 1u]);
}

fn is_crowded(cell: vec2u) -> bool {
    return cell.y - cell.x > CROWDED;
}

// Lists a boid at its rank in its cell. In a crowded cell it is ranked only among those in `window`.
fn list_by_rank(index: u32, window: vec2u) {
    let cell = cell_range(index);
    var destination = cell.x;
    if is_crowded(cell) {
        let place = places[index];
        destination = max(cell.x, window.x);
        for (var other = destination; other < min(cell.y, window.y); other++) {
            destination += u32(precedes(places[input[other]], place));
        }
    } else {
        for (var other = cell.x; other < cell.y; other++) {
            destination += u32(input[other] < index);
        }
    }
    output[destination] = index;
}

@compute @workgroup_size(WORKGROUP)
fn rank(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        list_by_rank(index, vec2u(0u, params.count));
    }
}

@compute @workgroup_size(WORKGROUP)
fn rank_in_runs(thread: Thread) {
    let slot = thread_index(thread);
    if slot < params.count {
        list_by_rank(input[slot], slot / FIRST_RUN * FIRST_RUN + vec2u(0u, FIRST_RUN));
    }
}

// Of the first `merged` boids from two runs that meet at `middle`, how many come from the first run.
fn taken_from_first(start: u32, middle: u32, end: u32, merged: u32) -> u32 {
    var least = merged - min(merged, end - middle);
    var most = min(merged, middle - start);
    while least < most {
        let taken = (least + most) / 2u;
        if precedes(places[input[start + taken]], places[input[middle + merged - taken - 1u]]) {
            least = taken + 1u;
        } else {
            most = taken;
        }
    }
    return least;
}

// Merges each pair of runs. Only the cell in which they meet can be out of order, so the rest is copied.
@compute @workgroup_size(WORKGROUP)
fn merge(thread: Thread) {
    let first = thread_index(thread) * MERGED_PER_THREAD;
    if first >= params.count {
        return;
    }
    let run = merge_pass.run;
    let middle = (first & ~(2u * run - 1u)) + run;
    let last_slot = params.count - 1u;
    let cell = cell_range(input[min(middle, last_slot)]);
    let needs_merging = is_crowded(cell) & (middle <= last_slot);
    let start = select(middle, max(cell.x, middle - run), needs_merging);
    let end = select(middle, min(cell.y, middle + run), needs_merging);

    let merged = clamp(first, start, end) - start;
    let taken = taken_from_first(start, middle, end, merged);
    var heads = vec2u(start + taken, middle + merged - taken);
    for (var slot = first; slot < min(first + MERGED_PER_THREAD, params.count); slot++) {
        if slot < start || slot >= end {
            output[slot] = input[slot];
            continue;
        }
        let one = input[heads.x];
        let other = input[min(heads.y, last_slot)];
        let takes_first = (heads.y == end) | ((heads.x < middle) & precedes(places[one], places[other]));
        output[slot] = select(other, one, takes_first);
        heads += vec2u(u32(takes_first), u32(!takes_first));
    }
}
