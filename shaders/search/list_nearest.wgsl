// Lists the nearest others of some boids, in any direction.

import package::flock::params::sliced_thread_index;
import package::flock::sorted::place_at;
import package::gpu::dispatch::{Thread, WORKGROUP};
import package::search::eye::{ALL_ROUND, Eye, eye};
import package::search::nearest::see_nearest;

// How many to list for each.
var<uniform> wanted: u32;
// Those boids' indices in the sorted copy.
var<storage> seekers: array<u32>;
// A row for each: its own id, and then the others', nearest first.
var<storage, read_write> rows: array<u32>;

// Where the next id goes.
alias Visitor = u32;

fn see(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {
    rows[*visitor] = place_at(index).id;
    *visitor += 1u;
}

fn avoid(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let row = sliced_thread_index(thread);
    if row >= arrayLength(&seekers) {
        return;
    }
    let place = place_at(seekers[row]);
    let position = place.position;
    eye = Eye(position, seekers[row], vec3f(), ALL_ROUND);
    rows[row * (wanted + 1u)] = place.id;
    var visitor = row * (wanted + 1u) + 1u;
    _ = see_nearest(&visitor, wanted, 0.0);
}
