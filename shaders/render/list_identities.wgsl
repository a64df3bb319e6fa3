// For each animal in the lists that cull.wgsl makes: which it is, and how it moves.

import package::flock::boid::{MAX_PREDATORS, SPECIES_MASK};
import package::flock::newest::{motions, places};
import package::flock::run_state::{AWAY, previous_run_state, run_state};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::render::between::previous_position;
import package::render::bins::{NO_BIN, bin_of, slot_of};
import package::render::drawn::offset_between;
import package::render::view::view;

var<storage> placements: array<vec4f>;
// The bits of its velocity, and then a boid's id plus 1, or the complement of a predator's.
var<storage, read_write> identities: array<vec4u>;

// A stored velocity leaves out the flow, so it serves only where there is no step to go by.
fn velocity_between(earlier: vec3f, later: vec3f, stored: vec3f) -> vec3f {
    let way = later - earlier;
    let short_way = way - f32(view.wraps) * view.world_size * round(way / view.world_size);
    return select(short_way / view.dt, stored, all(way == vec3f()));
}

// Predators are listed by their bodies, so the one in a slot is found by its place.
fn identify_predator(slot: u32) {
    var least = 3e38;
    for (var id = 0u; id < view.predator_count; id++) {
        let later = run_state.predators[id];
        let before = previous_run_state.predators[id];
        let position = later.position;
        let last_position = before.position;
        let earlier = select(last_position, position, before.phase == AWAY);
        let gap = distance(offset_between(earlier, position), placements[slot].xyz);
        if later.phase != AWAY && gap < least {
            least = gap;
            identities[slot] = vec4u(bitcast<vec3u>(velocity_between(earlier, position, later.velocity)), ~id);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index < MAX_PREDATORS {
        identify_predator(view.slot_count + index);
    }
    if index >= view.slot_count {
        return;
    }
    let bin = bin_of(index, motions[index].tag & SPECIES_MASK);
    if bin != NO_BIN {
        let place = places[index];
        let earlier = previous_position(index, place.position, view.has_previous);
        let velocity = velocity_between(earlier, place.position, motions[index].velocity);
        identities[slot_of(bin, index)] = vec4u(bitcast<vec3u>(velocity), place.id + 1u);
    }
}
