// Keeps the nearest boids that a search has met so far.

import package::flock::sorted::place_at;
import package::search::eye::{Image, NOBODY, candidate_at, in_view};

// Their squared distances and indices, nearest first, in pairs of vectors so that they stay in registers: `near_*`
// are slots 0 to 3, and `far_*` are slots 4 to 7.
// More than eight neighbors are found in batches, and each batch skips the boids of the batches before.
const SLOTS: u32 = 8u;
var<private> near_squares: vec4f;
var<private> far_squares: vec4f;
var<private> near_indices: vec4u;
var<private> far_indices: vec4u;

// The neighbors of earlier batches, each as its index plus one. They are known by index and never by distance, since
// a compiler may round one distance differently in each place that works it out.
var<private> earlier_batches: array<vec4u, 6>;
var<private> earlier_count: u32;

// A lower bound on the squared distance to any tested boid that was out of view.
var<private> unseen_square: f32;

fn is_in_earlier_batch(index: u32) -> bool {
    if earlier_count == 0u {
        return false;
    }
    let key = vec4u(index + 1u);
    return any((earlier_batches[0] == key) | (earlier_batches[1] == key) | (earlier_batches[2] == key)
        | (earlier_batches[3] == key) | (earlier_batches[4] == key) | (earlier_batches[5] == key));
}

// Valid only once the search for the nearest has ended.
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

fn keep_if_among_nearest(index: u32, image: Image) {
    let candidate = candidate_at(index, image);
    let square = candidate.square;
    let is_seen = in_view(candidate.offset, square);
    unseen_square = select(min(unseen_square, square), unseen_square, is_seen);
    if !((square <= far_squares.w) & is_seen) || is_in_earlier_batch(index) {
        return;
    }
    var near = vec4f(square) < near_squares;
    var far = vec4f(square) < far_squares;
    if any(vec4f(square) == near_squares) | any(vec4f(square) == far_squares) {
        // Among many at one point, most lose the tie with the last, which is quicker to settle than all eight.
        if square == far_squares.w && place_at(index).id > id_at(far_indices.w) {
            return;
        }
        near = comes_before(index, square, near_indices, near_squares);
        far = comes_before(index, square, far_indices, far_squares);
    }
    // Inserts the candidate in order. Later entries move up one slot, and the last drops out.
    let near_below = vec4(false, near.xyz);
    let far_below = vec4(near.w, far.xyz);
    far_squares = select(far_squares, select(vec4f(square), vec4f(near_squares.w, far_squares.xyz), far_below), far);
    far_indices = select(far_indices, select(vec4u(index), vec4u(near_indices.w, far_indices.xyz), far_below), far);
    near_squares = select(near_squares, select(vec4f(square), near_squares.xxyz, near_below), near);
    near_indices = select(near_indices, select(vec4u(index), near_indices.xxyz, near_below), near);
}
