// Finds the nearest boids in view by descending the tree of boxes. It serves any distance, but is slower than the grid.

import package::common::math::unit_or;
import package::flock::params::params;
import package::flock::wrap::WRAP;
import package::search::eye::{
    Eye, FAR, Image, NOBODY, candidates, eye, image_across, next_image, square_length, walls_within,
};
import package::search::slots::{empty_slots, far_indices, far_squares, keep_if_among_nearest};
import package::search::tree::{LEAF_BOIDS, ROOT, tree};

// Whether all of a box, given by offsets from the eye, is surely out of view.
fn out_of_view(low: vec3f, high: vec3f) -> bool {
    let heading = unit_or(eye.velocity, vec3f());
    if eye.fov_cos_square < 0.0 {
        // The blind cone is convex, so a box is inside it if its corners are.
        let x = vec4f(low.x, high.x, low.x, high.x);
        let y = vec4f(low.y, low.y, high.y, high.y);
        let ahead = x * heading.x + y * heading.y;
        let square = x * x + y * y;
        let front = ahead + low.z * heading.z;
        let back = ahead + high.z * heading.z;
        let fov_cos_square = eye.fov_cos_square - 1e-5;
        return all(front * abs(front) < fov_cos_square * (square + low.z * low.z))
            & all(back * abs(back) < fov_cos_square * (square + high.z * high.z));
    }
    // Behind the eye, or with its bounding sphere outside the cone of view.
    let center = 0.5 * (low + high);
    let half = 0.5 * (high - low);
    let ahead = dot(center, heading);
    let beside = length(cross(center, heading));
    let slack = 1e-3 * (length(center) + length(half));
    let outside = beside * sqrt(eye.fov_cos_square) - ahead * sqrt(max(1.0 - eye.fov_cos_square, 0.0));
    return (ahead + dot(half, abs(heading)) < -slack) | (outside > length(half) + slack);
}

// A lower bound on the squared distance to any boid in a node that is in view.
fn node_square(node: u32, image: Image) -> f32 {
    let box = tree[node];
    var low = box.low - eye.position;
    var high = box.high - eye.position;
    if WRAP {
        low = max(low + image.shift, -0.5001 * params.world_size);
        high = min(high + image.shift, 0.5001 * params.world_size);
    }
    if box.may_hold_nearest == 0u || any(low > high) || out_of_view(low, high) {
        return 2.0 * FAR * FAR;
    }
    return 0.9999 * square_length(clamp(vec3f(), low, high));
}

// A place in a depth-first walk.
struct Walk {
    // 0 once the walk has ended.
    node: u32,
    // A bit for the node and for each above it, the node's lowest, which is set if its sibling is still to come.
    pending: u32,
}

// Goes on from a leaf, or from the root at first, to the next leaf that may hold one of the nearest. It takes the nearer
// child first.
fn to_next_leaf(start: Walk, image: Image) -> Walk {
    let leaf_count = arrayLength(&tree) / 2u;
    var walk = start;
    var goes_down = walk.node < leaf_count;
    loop {
        if goes_down {
            walk = Walk(2u * walk.node, (walk.pending << 1u) | 1u);
        } else if walk.pending != 0u {
            let up = firstTrailingBit(walk.pending);
            walk = Walk((walk.node >> up) ^ 1u, (walk.pending >> up) ^ 1u);
        } else {
            return Walk();
        }
        var square = node_square(walk.node, image);
        if goes_down {
            let sibling_square = node_square(walk.node + 1u, image);
            walk.node += u32(sibling_square < square);
            walk.pending ^= u32(max(square, sibling_square) > far_squares.w);
            square = min(square, sibling_square);
        }
        goes_down = square <= far_squares.w;
        if goes_down && walk.node >= leaf_count {
            break;
        }
    }
    return walk;
}

// A boid starts at its own leaf, whose boids soon rule out most of the tree.
fn walk_tree(image: Image) {
    let leaf_count = arrayLength(&tree) / 2u;
    var walk = Walk(ROOT, 0u);
    if eye.index != NOBODY && !any(image.walls) {
        walk = Walk(leaf_count + eye.index / LEAF_BOIDS, leaf_count - 1u);
    }
    while walk.node != 0u {
        if walk.node >= leaf_count {
            let start = (walk.node - leaf_count) * LEAF_BOIDS;
            let end = min(start + LEAF_BOIDS, params.count);
            candidates += end - start;
            for (var index = start; index < end; index++) {
                keep_if_among_nearest(index, image);
            }
        }
        walk = to_next_leaf(walk, image);
    }
}

fn fill_slots_from_tree(wanted: u32) {
    empty_slots(wanted, FAR * FAR);
    var crossed_walls = 0u;
    loop {
        walk_tree(image_across(crossed_walls));
        crossed_walls = next_image(crossed_walls, walls_within(FAR));
        if !WRAP || crossed_walls == 0u {
            return;
        }
    }
}

// The index of the nearest boid in view from any point, or NOBODY.
fn nearest_to(position: vec3f, velocity: vec3f, fov_cos_square: f32) -> u32 {
    eye = Eye(position, NOBODY, velocity, fov_cos_square);
    fill_slots_from_tree(1u);
    return far_indices.w;
}
