// Lists the neighbors of a range of boids. It runs twice: first to count their links, and then to write them.

import package::flock::params::sliced_thread_index;
import package::flock::sorted::place_at;
import package::gpu::dispatch::{Thread, WORKGROUP};
import package::search::neighbors::find_neighbors;

struct Link {
    id: u32,
    neighbor: u32,
    distance: f32,
}

struct Batch {
    first_boid: u32,
    boids: u32,
    // The length of `links`, or 0 while counting.
    link_count: u32,
}

var<uniform> batch: Batch;
// For each boid: where its links begin, and afterwards where they end.
var<storage, read_write> cursors: array<u32>;
var<storage, read_write> links: array<Link>;

struct Visitor {
    id: u32,
    // Where its next link goes.
    cursor: u32,
}

fn see(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {
    if (*visitor).cursor < batch.link_count {
        links[(*visitor).cursor] = Link((*visitor).id, place_at(index).id, distance);
    }
    (*visitor).cursor++;
}

fn avoid(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if sliced_thread_index(thread) >= batch.boids {
        return;
    }
    let index = batch.first_boid + sliced_thread_index(thread);
    var visitor = Visitor(place_at(index).id, cursors[index]);
    find_neighbors(&visitor, index);
    cursors[index] = visitor.cursor;
}
