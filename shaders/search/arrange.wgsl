// Puts an array that is in the order that the boids had before the last sort into the order of the sorted copy.

import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

// For each sorted boid, its index before the sort.
var<storage> sources: array<u32>;
var<storage> unsorted: array<vec4u>;
var<storage, read_write> arranged: array<vec4u>;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index < arrayLength(&unsorted) {
        arranged[index] = unsorted[sources[index]];
    }
}
