// A number from 0 to 1 for each boid, to color it by.

// The gene at the end of the map.
const TOP_GENE: f32 = 4.0;

@group(0) @binding(1) var<storage, read_write> gauges: array<f32>;
@group(0) @binding(23) var<storage> memories: array<Memory>;
@group(0) @binding(24) var<storage> lives: array<vec4u>;

@compute @workgroup_size(WORKGROUP)
fn fear(thread: Thread) {
    if thread_index(thread) < arrayLength(&memories) {
        gauges[thread_index(thread)] = memories[thread_index(thread)].fright;
    }
}

@compute @workgroup_size(WORKGROUP)
fn leader(thread: Thread) {
    if thread_index(thread) < arrayLength(&lives) {
        let pull = pull_of(unpack_life(lives[thread_index(thread)]).lead);
        gauges[thread_index(thread)] = select(0.6 * f32(pull) / f32(LEADING), 1.0, pull == LEADING);
    }
}

@compute @workgroup_size(WORKGROUP)
fn flee(thread: Thread) {
    if thread_index(thread) < arrayLength(&lives) {
        gauges[thread_index(thread)] = unpack_life(lives[thread_index(thread)]).genes.w / TOP_GENE;
    }
}
