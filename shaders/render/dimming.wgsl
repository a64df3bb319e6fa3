// While a boid is highlighted, fades all but it and its neighbors, and leaves out those that would hide them.
// It changes the lists that cull.wgsl has made.

import package::flock::boid::SPECIES_MASK;
import package::flock::newest::{motions, places};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::measure::inspection::Inspection;
import package::render::bins::{NO_BIN, bin_of, slot_of};
import package::render::view::{nearest_copy, view};

const FADED_OPACITY: f32 = 0.28;

var<storage> inspection: Inspection;
var<storage> neighbors: array<u32>;
var<storage, read_write> placements: array<vec4f>;
var<storage, read_write> instance_data: array<vec4u>;

fn stands_out(index: u32) -> bool {
    var is_listed = index == inspection.index;
    for (var neighbor = 0u; neighbor < inspection.neighbors; neighbor++) {
        is_listed |= neighbors[neighbor] == index;
    }
    return is_listed;
}

// Whether it is nearer than the highlighted boid, and in the picture lies over the ball that that boid sees.
fn is_in_the_way(index: u32) -> bool {
    let own = nearest_copy(places[index].position - view.eye);
    let picked = nearest_copy(places[inspection.index].position - view.eye);
    let share_of_depth = dot(own, view.forward) / max(dot(picked, view.forward), view.near);
    let off_the_line = distance(own, share_of_depth * picked);
    return (share_of_depth < 0.999) & (off_the_line < inspection.reach * share_of_depth);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index >= arrayLength(&places) || inspection.draw.y == 0u {
        return;
    }
    let bin = bin_of(index, motions[index].tag & SPECIES_MASK);
    if bin == NO_BIN || stands_out(index) {
        return;
    }
    let slot = slot_of(bin, index);
    let kept = select(1.0, 0.0, is_in_the_way(index));
    // This is a splat's opacity, and a mesh's length. A splat's data does not use the byte that is a mesh's opacity.
    placements[slot].w *= kept * select(1.0, FADED_OPACITY, bin == view.bin_count - 1u);
    instance_data[slot].w = insertBits(instance_data[slot].w, u32(255.0 * FADED_OPACITY), 16u, 8u);
}
