// Lists the neighbors of a range of boids. Run once with no room to count them, and again to write them.

struct Link {
    id: u32,
    neighbor: u32,
    distance: f32,
}

struct Batch {
    first_boid: u32,
    boids: u32,
    // 0 while counting.
    room: u32,
}

@group(0) @binding(4) var<uniform> batch: Batch;
// For each boid: where its links begin, and afterwards where they end. NOBODY marks a search that was cut short.
@group(0) @binding(5) var<storage, read_write> cursors: array<u32>;
@group(0) @binding(6) var<storage, read_write> links: array<Link>;

var<private> own_id: u32;
var<private> cursor: u32;

fn see(index: u32, offset: vec3f, distance: f32) {
    if cursor < batch.room {
        links[cursor] = Link(own_id, place_at(index).id, distance);
    }
    cursor++;
}

fn avoid(index: u32, offset: vec3f, distance: f32) {}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    if searcher(thread) >= batch.boids {
        return;
    }
    let index = batch.first_boid + searcher(thread);
    own_id = place_at(index).id;
    cursor = cursors[index];
    search_as_steering_does(index);
    cursors[index] = select(cursor, NOBODY, loops_were_cut_short());
}
