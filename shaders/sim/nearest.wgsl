// The k nearest in view, however far. The grid answers nearly every boid, from a ball a little wider than its
// last answer. The tree answers the rest: strays, and boids that face away from everyone.

// The best so far, nearest first, in two vectors so that they stay in registers.
// More than eight neighbors are found in batches, each of which passes over those before.
const SLOTS: u32 = 8u;
var<private> near_squares: vec4f;
var<private> far_squares: vec4f;
var<private> near_indices: vec4u;
var<private> far_indices: vec4u;

// The neighbors of earlier batches, each as its index plus one. They are known by index and never by distance, since
// a compiler may round one distance differently in each place that works it out.
var<private> earlier_batches: array<vec4u, 6>;
var<private> earlier_count: u32;

// No boid that is out of view is nearer than the root of this.
var<private> unseen_square: f32;

fn is_in_earlier_batch(index: u32) -> bool {
    if earlier_count == 0u {
        return false;
    }
    let key = vec4u(index + 1u);
    return any((earlier_batches[0] == key) | (earlier_batches[1] == key) | (earlier_batches[2] == key)
        | (earlier_batches[3] == key) | (earlier_batches[4] == key) | (earlier_batches[5] == key));
}

// Once the search for them has ended.
fn is_among_nearest(index: u32) -> bool {
    return any((near_indices == vec4u(index)) | (far_indices == vec4u(index))) || is_in_earlier_batch(index);
}

// Unused slots come first and hold a negative, so the worst of those wanted is always the last.
fn empty_slots(wanted: u32, bound_square: f32) {
    near_squares = select(vec4f(-1.0), vec4f(bound_square), vec4u(8u, 7u, 6u, 5u) <= vec4u(wanted));
    far_squares = select(vec4f(-1.0), vec4f(bound_square), vec4u(4u, 3u, 2u, 1u) <= vec4u(wanted));
    near_indices = vec4u(NOBODY);
    far_indices = vec4u(NOBODY);
}

fn id_at(index: u32) -> u32 {
    if index == NOBODY {
        return NOBODY;
    }
    return place_at(index).id;
}

fn slot_index(slot: u32) -> u32 {
    return select(near_indices, far_indices, slot >= 4u)[slot % 4u];
}

fn slot_square(slot: u32) -> f32 {
    return select(near_squares, far_squares, slot >= 4u)[slot % 4u];
}

// Whether a candidate comes before each of four slots. Equal distances go to the lower id.
fn comes_before(index: u32, square: f32, indices: vec4u, squares: vec4f) -> vec4<bool> {
    let ids = vec4u(id_at(indices.x), id_at(indices.y), id_at(indices.z), id_at(indices.w));
    let wins_tie = (vec4u(place_at(index).id) < ids) | (indices == vec4u(NOBODY));
    return select(vec4f(square) < squares, wins_tie, vec4f(square) == squares);
}

fn consider(index: u32, offset: vec3f, square: f32) {
    let is_seen = in_view(offset, square);
    unseen_square = select(min(unseen_square, square), unseen_square, is_seen);
    if !((square <= far_squares.w) & is_seen) || is_in_earlier_batch(index) {
        return;
    }
    var near = vec4f(square) < near_squares;
    var far = vec4f(square) < far_squares;
    if any(vec4f(square) == near_squares) | any(vec4f(square) == far_squares) {
        near = comes_before(index, square, near_indices, near_squares);
        far = comes_before(index, square, far_indices, far_squares);
    }
    // A slot that it comes before takes the one below, or the candidate itself if that is the first such slot.
    let near_below = vec4(false, near.xyz);
    let far_below = vec4(near.w, far.xyz);
    far_squares = select(far_squares, select(vec4f(square), vec4f(near_squares.w, far_squares.xyz), far_below), far);
    far_indices = select(far_indices, select(vec4u(index), vec4u(near_indices.w, far_indices.xyz), far_below), far);
    near_squares = select(near_squares, select(vec4f(square), near_squares.xxyz, near_below), near);
    near_indices = select(near_indices, select(vec4u(index), near_indices.xxyz, near_below), near);
}

// Whether all of a box, given by offsets from the eye, is surely out of view.
fn out_of_view(low: vec3f, high: vec3f) -> bool {
    let heading = unit_or(eye.velocity, vec3f());
    if eye.view < 0.0 {
        // The blind cone is convex, so a box is inside it if its corners are.
        let x = vec4f(low.x, high.x, low.x, high.x);
        let y = vec4f(low.y, low.y, high.y, high.y);
        let ahead = x * heading.x + y * heading.y;
        let square = x * x + y * y;
        let front = ahead + low.z * heading.z;
        let back = ahead + high.z * heading.z;
        let view = eye.view - 1e-5;
        return all(front * abs(front) < view * (square + low.z * low.z))
            & all(back * abs(back) < view * (square + high.z * high.z));
    }
    // Behind the eye, or with its bounding sphere outside the cone of view.
    let center = 0.5 * (low + high);
    let half = 0.5 * (high - low);
    let ahead = dot(center, heading);
    let beside = length(cross(center, heading));
    let slack = 1e-3 * (length(center) + length(half));
    let outside = beside * sqrt(eye.view) - ahead * sqrt(max(1.0 - eye.view, 0.0));
    return (ahead + dot(half, abs(heading)) < -slack) | (outside > length(half) + slack);
}

// No boid in view in a node is nearer than the root of this.
fn node_square(node: u32, image: Image) -> f32 {
    let bounds = tree[node];
    var low = bounds.low - eye.position;
    var high = bounds.high - eye.position;
    if WRAP {
        low = max(low + image.shift, -0.5001 * params.world_size);
        high = min(high + image.shift, 0.5001 * params.world_size);
    }
    if any(low > high) || out_of_view(low, high) {
        return 2.0 * FAR * FAR;
    }
    return 0.9999 * square_length(clamp(vec3f(), low, high));
}

// Depth first and nearer child first. A bit in `trail` marks each level whose other child is still to come.
fn walk_tree(image: Image) {
    let leaf_count = arrayLength(&tree) / 2u;
    var node = 1u;
    var trail = 0u;
    loop {
        if node >= leaf_count {
            let start = (node - leaf_count) * LEAF_BOIDS;
            walk_run(start, min(start + LEAF_BOIDS, params.count), image, KEEP_NEAREST);
        } else {
            let left = node_square(2u * node, image);
            let right = node_square(2u * node + 1u, image);
            if min(left, right) <= far_squares.w {
                node = 2u * node + u32(right < left);
                trail = (trail << 1u) | u32(max(left, right) <= far_squares.w);
                continue;
            }
        }
        if trail == 0u {
            return;
        }
        let up = firstTrailingBit(trail);
        node = (node >> up) ^ 1u;
        trail = (trail >> up) ^ 1u;
    }
}

fn fill_slots_from_tree(wanted: u32) {
    empty_slots(wanted, FAR * FAR);
    var images = 0u;
    loop {
        walk_tree(image_across(images));
        images = next_image(images, walls_within(FAR));
        if !WRAP || images == 0u {
            return;
        }
    }
}

// Returns whether a ball of about `radius` held enough boids, within the budget.
fn fill_slots_from_grid(wanted: u32, first_radius: f32) -> bool {
    var radius = first_radius;
    for (var tries = 0; tries < 3 && budget >= 0; tries++) {
        empty_slots(wanted, radius * radius);
        walk_ball(radius, KEEP_NEAREST);
        if far_indices.w != NOBODY {
            return budget >= 0;
        }
        radius *= 1.5;
    }
    return false;
}

// A ball likely to hold `count` boids in view, by the size of the cells at the eye.
fn guess_radius(count: u32) -> f32 {
    let block = grid.blocks[block_index(survey, eye.position)];
    let cube = largest(vec3f(f32(CELLS_PER_CUBE), 1.0, 1.0) / block.scale);
    return 0.8 * cube * pow(f32(count) / BOIDS_PER_CUBE, 1.0 / 3.0);
}

fn offset_to(index: u32) -> vec3f {
    return fold(place_at(index).position - eye.position);
}

// Reports the `count` nearest, nearest first, and returns the distance to the last, or FAR if there are fewer.
fn see_nearest(count: u32, reach: f32) -> f32 {
    var radius = 1.1 * reach;
    if reach == 0.0 {
        radius = guess_radius(count);
    }
    unseen_square = FAR * FAR;
    for (var left = count; left > 0u; left -= min(left, SLOTS)) {
        let wanted = min(left, SLOTS);
        if left < count {
            earlier_batches[earlier_count / 4u] = near_indices + 1u;
            earlier_batches[earlier_count / 4u + 1u] = far_indices + 1u;
            earlier_count += SLOTS;
        }
        budget = select(-1, 400 + 24 * i32(count), reach < FAR);
        if !fill_slots_from_grid(wanted, radius) {
            fill_slots_from_tree(wanted);
            // The tree skips what is out of view.
            unseen_square = 0.0;
        }
        for (var slot = SLOTS - wanted; slot < SLOTS; slot++) {
            let index = slot_index(slot);
            if index == NOBODY {
                return FAR;
            }
            let offset = offset_to(index);
            let distance = sqrt(slot_square(slot));
            see(index, offset, distance);
            avoid(index, offset, distance);
        }
    }
    return sqrt(far_squares.w);
}

// The one nearest in view of any point, or NOBODY.
fn nearest_to(position: vec3f, velocity: vec3f, view: f32) -> u32 {
    eye = Eye(position, NOBODY, velocity, view);
    fill_slots_from_tree(1u);
    return far_indices.w;
}
