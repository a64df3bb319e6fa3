// Counts the work of the search that steering makes, for `stormo bench`.

import package::flock::params::{params, sliced_thread_index};
import package::gpu::dispatch::{Thread, WORKGROUP};
import package::search::eye::candidates;
import package::search::neighbors::find_neighbors;

// For each workgroup: the candidates tested, and the neighbors found.
var<storage, read_write> counts: array<array<atomic<u32>, 2>>;

struct Visitor {
    neighbors: u32,
}

fn see(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {
    (*visitor).neighbors++;
}

fn avoid(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = sliced_thread_index(thread);
    if index >= params.count {
        return;
    }
    var visitor = Visitor();
    find_neighbors(&visitor, index);
    atomicAdd(&counts[index / WORKGROUP][0], candidates);
    atomicAdd(&counts[index / WORKGROUP][1], visitor.neighbors);
}
