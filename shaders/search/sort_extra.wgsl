// Moves one array of optional state, such as the lives, as the sort moves the boids.

import package::flock::params::params;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::gpu::texels::texel_of;

// For each sorted boid, its index before the sort.
var<storage> sources: array<u32>;
var<storage> newest: array<vec4u>;
var sorted: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(WORKGROUP)
fn gather(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        textureStore(sorted, texel_of(index), newest[sources[index]]);
    }
}
