// A binary tree of boxes over the sorted boids, as a heap: node n has 2n and 2n + 1. The second half of the array is
// the leaves. The root is empty until the tree has been built over the latest sort.

import package::search::eye::square_length;
import package::search::rows::Ball;

const ROOT: u32 = 1u;
const LEAF_BOIDS: u32 = 16u;
// A walk of the grid tests all of a run of up to this many boids, which is quicker than asking the tree.
const LONG_RUN: u32 = 128u;

// Empty when `low` is above `high`.
struct Box {
    low: vec3f,
    // 0 if none of its boids can be among anyone's nearest, since enough others at the same point have lower ids.
    may_hold_nearest: u32,
    high: vec3f,
}

const EMPTY: Box = Box(vec3f(1e18), 0u, vec3f(-1e18));

var<storage> tree: array<Box>;

// The first part of a run of sorted boids that may be in a ball. It is empty, at the run's end, if no part may.
fn first_part_in_ball(run: vec2u, ball: Ball) -> vec2u {
    if tree[ROOT].low.x > tree[ROOT].high.x {
        return run;
    }
    let leaf_count = arrayLength(&tree) / 2u;
    // The search is at the node that starts at this leaf, and is this many levels above it.
    var leaf = run.x / LEAF_BOIDS;
    var height = firstTrailingBit(leaf_count + leaf);
    while leaf * LEAF_BOIDS < run.y {
        let box = tree[(leaf_count + leaf) >> height];
        let low = box.low - ball.center;
        let high = box.high - ball.center;
        if square_length(max(max(low, -high), vec3f())) > ball.radius * ball.radius {
            leaf += 1u << height;
            height = firstTrailingBit(leaf_count + leaf);
        } else if height > 0u && square_length(max(-low, high)) > ball.radius * ball.radius {
            height--;
        } else {
            return clamp(vec2u(leaf, leaf + (1u << height)) * LEAF_BOIDS, run.xx, run.yy);
        }
    }
    return run.yy;
}
