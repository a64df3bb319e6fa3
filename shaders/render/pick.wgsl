// Finds the boid that is nearest to a line of sight: first how near, and then its id.

import package::flock::newest::places;
import package::flock::run_state_storage::run_state;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

struct Pick {
    origin: vec3f,
    direction: vec3f,
    // The bits of the squared tangent of the least angle so far, which sort as it does.
    miss: atomic<u32>,
    id: atomic<u32>,
    is_found: u32,
    // Of the copy of a wrapped world that is drawn. Any other world has no size here.
    middle: vec3f,
    world_size: vec3f,
}

var<storage, read_write> pick: Pick;

fn miss_of(index: u32) -> u32 {
    let position = places[index].position;
    let laps = round((position - pick.middle) / max(pick.world_size, vec3f(1e-3)));
    let offset = position - laps * pick.world_size - pick.origin;
    let along = dot(offset, pick.direction);
    let beside = (offset - along * pick.direction) / max(along, 1e-6);
    return select(0xffffffffu, bitcast<u32>(dot(beside, beside)), along > 0.0 && index < run_state.count);
}

@compute @workgroup_size(WORKGROUP)
fn measure(thread: Thread) {
    let miss = miss_of(thread_index(thread));
    if miss < atomicLoad(&pick.miss) {
        atomicMin(&pick.miss, miss);
    }
}

@compute @workgroup_size(WORKGROUP)
fn name(thread: Thread) {
    let index = thread_index(thread);
    // With slack, since two kernels may round differently.
    if miss_of(index) <= atomicLoad(&pick.miss) + 0x10000u {
        atomicMin(&pick.id, places[index].id);
        pick.is_found = 1u;
    }
}
