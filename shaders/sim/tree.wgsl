// Builds the tree of boxes, from the leaves up.

const NOTHING: Bounds = Bounds(vec3f(1e18), vec3f(-1e18));

// The first node of the lowest level that is done, and of the highest to do now.
struct Levels {
    done: u32,
    top: u32,
}

@group(0) @binding(2) var<storage, read_write> tree: array<Bounds>;
@group(0) @binding(3) var<uniform> levels: Levels;

@compute @workgroup_size(WORKGROUP)
fn leaves(thread: Thread) {
    let leaf = thread_index(thread);
    let leaf_count = arrayLength(&tree) / 2u;
    if leaf >= leaf_count {
        return;
    }
    var bounds = NOTHING;
    let end = min((leaf + 1u) * LEAF_BOIDS, params.count);
    for (var index = leaf * LEAF_BOIDS; index < end; index++) {
        let position = place_at(index).position;
        bounds = Bounds(min(bounds.low, position), max(bounds.high, position));
    }
    tree[leaf_count + leaf] = bounds;
}

// Several levels at once: each node goes straight to its descendants on the level that is done.
@compute @workgroup_size(WORKGROUP)
fn branches(thread: Thread) {
    let node = levels.top + thread_index(thread);
    if node >= levels.done {
        return;
    }
    let depth = firstLeadingBit(levels.done) - firstLeadingBit(node);
    var bounds = NOTHING;
    for (var below = node << depth; below < (node + 1u) << depth; below++) {
        bounds = Bounds(min(bounds.low, tree[below].low), max(bounds.high, tree[below].high));
    }
    tree[node] = bounds;
}
