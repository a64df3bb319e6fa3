// Each boid's distance to the nearest other, in any direction.

import package::flock::params::{params, sliced_thread_index};
import package::flock::sorted::place_at;
import package::gpu::dispatch::{Thread, WORKGROUP};
import package::search::eye::{ALL_ROUND, Eye, eye};
import package::search::nearest::see_nearest;

var<storage, read_write> nearest_distances: array<f32>;

// The search's own result is all that is needed.
alias Visitor = u32;

fn see(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {}

fn avoid(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = sliced_thread_index(thread);
    if index >= params.count {
        return;
    }
    eye = Eye(place_at(index).position, index, vec3f(), ALL_ROUND);
    var visitor = Visitor();
    nearest_distances[index] = see_nearest(&visitor, 1u, 0.0);
}
