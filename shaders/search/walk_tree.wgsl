// Finds the nearest boids in view by descending the tree of boxes. It serves any distance, but is slower than the grid.

import package::common::math::unit_or;
import package::flock::params::params;
import package::flock::wrap::WRAP;
import package::search::eye::{
    Eye, FAR, Image, NOBODY, candidates, eye, image_across, next_image, square_length, walls_within,
};
import package::search::slots::{empty_slots, far_indices, far_squares, keep_if_among_nearest};
import package::search::tree::{LEAF_BOIDS, tree};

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
    if any(low > high) || out_of_view(low, high) {
        return 2.0 * FAR * FAR;
    }
    return 0.9999 * square_length(clamp(vec3f(), low, high));
}

// Depth first and nearer child first. A bit in `pending` marks each level whose other child is still to come.
fn walk_tree(image: Image) {
    let leaf_count = arrayLength(&tree) / 2u;
    var node = 1u;
    var pending = 0u;
    loop {
        if node >= leaf_count {
            let start = (node - leaf_count) * LEAF_BOIDS;
            let end = min(start + LEAF_BOIDS, params.count);
            candidates += end - start;
            for (var index = start; index < end; index++) {
                keep_if_among_nearest(index, image);
            }
        } else {
            let left = node_square(2u * node, image);
            let right = node_square(2u * node + 1u, image);
            if min(left, right) <= far_squares.w {
                node = 2u * node + u32(right < left);
                pending = (pending << 1u) | u32(max(left, right) <= far_squares.w);
                continue;
            }
        }
        if pending == 0u {
            return;
        }
        let up = firstTrailingBit(pending);
        node = (node >> up) ^ 1u;
        pending = (pending >> up) ^ 1u;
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
