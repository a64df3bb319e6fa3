// Counts the work of the search that steers.

// For each workgroup: the candidates tested, and the neighbors found.
@group(0) @binding(4) var<storage, read_write> counts: array<array<atomic<u32>, 2>>;

var<private> found: u32;

fn see(index: u32, offset: vec3f, distance: f32) {
    found++;
}

fn avoid(index: u32, offset: vec3f, distance: f32) {}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = searcher(thread);
    if index >= params.count {
        return;
    }
    search_as_steering_does(index);
    atomicAdd(&counts[index / WORKGROUP][0], candidates);
    atomicAdd(&counts[index / WORKGROUP][1], found);
}
