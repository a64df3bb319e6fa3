// Builds the tree of boxes, from the leaves up.

import package::flock::params::params;
import package::flock::sorted::place_at;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::search::tree::{Box, EMPTY, LEAF_BOIDS};

// The most neighbors that a boid can follow, and the boid itself.
const MOST_NEEDED: u32 = 33u;

struct Levels {
    // The first node of the highest level that is already built.
    done: u32,
    // The first node of the highest level to build now.
    top: u32,
}

var<storage, read_write> tree: array<Box>;
var<uniform> levels: Levels;

fn joined(one: Box, other: Box) -> Box {
    return Box(min(one.low, other.low), one.may_hold_nearest | other.may_hold_nearest, max(one.high, other.high));
}

// Whether all of a range of sorted boids are at one point, and in order of id.
fn are_at_one_point(start: u32, end: u32) -> bool {
    var last = place_at(start);
    for (var index = start + 1u; index < end; index++) {
        let place = place_at(index);
        if any(place.position != last.position) || place.id <= last.id {
            return false;
        }
        last = place;
    }
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn leaves(thread: Thread) {
    let leaf = thread_index(thread);
    let leaf_count = arrayLength(&tree) / 2u;
    if leaf >= leaf_count {
        return;
    }
    var box = EMPTY;
    let start = leaf * LEAF_BOIDS;
    let end = min(start + LEAF_BOIDS, params.count);
    for (var index = start; index < end; index++) {
        let position = place_at(index).position;
        box = joined(box, Box(position, 1u, position));
    }
    if start >= MOST_NEEDED && all(box.low == box.high) && are_at_one_point(start - MOST_NEEDED, end) {
        box.may_hold_nearest = 0u;
    }
    tree[leaf_count + leaf] = box;
}

// Several levels at once: each node goes straight to its descendants on the level that is done.
@compute @workgroup_size(WORKGROUP)
fn branches(thread: Thread) {
    let node = levels.top + thread_index(thread);
    if node >= levels.done {
        return;
    }
    let depth = firstLeadingBit(levels.done) - firstLeadingBit(node);
    var box = EMPTY;
    for (var below = node << depth; below < (node + 1u) << depth; below++) {
        box = joined(box, tree[below]);
    }
    tree[node] = box;
}
