// Builds the tree of boxes, from the leaves up.

import package::flock::params::params;
import package::flock::sorted::place_at;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::search::tree::{Box, LEAF_BOIDS};

const EMPTY: Box = Box(vec3f(1e18), vec3f(-1e18));

struct Levels {
    // The first node of the highest level that is already built.
    done: u32,
    // The first node of the highest level to build now.
    top: u32,
}

var<storage, read_write> tree: array<Box>;
var<uniform> levels: Levels;

@compute @workgroup_size(WORKGROUP)
fn leaves(thread: Thread) {
    let leaf = thread_index(thread);
    let leaf_count = arrayLength(&tree) / 2u;
    if leaf >= leaf_count {
        return;
    }
    var box = EMPTY;
    let end = min((leaf + 1u) * LEAF_BOIDS, params.count);
    for (var index = leaf * LEAF_BOIDS; index < end; index++) {
        let position = place_at(index).position;
        box = Box(min(box.low, position), max(box.high, position));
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
        box = Box(min(box.low, tree[below].low), max(box.high, tree[below].high));
    }
    tree[node] = box;
}
