// A number for each boid, to color it by. The color scale runs from 0 to 1.

import package::flock::life::{LEADING, pull_of, unpack_life};
import package::flock::newest::{lives, memories};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

// The flee gene's value at the top of the color scale.
const TOP_GENE: f32 = 4.0;

// The bits of floats, since the same array may hold the names of groups instead.
var<storage, read_write> color_values: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn fear(thread: Thread) {
    if thread_index(thread) < arrayLength(&memories) {
        color_values[thread_index(thread)] = bitcast<u32>(memories[thread_index(thread)].fear);
    }
}

@compute @workgroup_size(WORKGROUP)
fn leader(thread: Thread) {
    if thread_index(thread) < arrayLength(&lives) {
        let pull = pull_of(unpack_life(lives[thread_index(thread)]).lead);
        color_values[thread_index(thread)] = bitcast<u32>(select(0.6 * f32(pull) / f32(LEADING), 1.0, pull == LEADING));
    }
}

@compute @workgroup_size(WORKGROUP)
fn flee(thread: Thread) {
    if thread_index(thread) < arrayLength(&lives) {
        color_values[thread_index(thread)] = bitcast<u32>(unpack_life(lives[thread_index(thread)]).genes.w / TOP_GENE);
    }
}
