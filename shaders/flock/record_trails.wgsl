// Fills one layer of the trails. `choose` flags the boids that are followed, a prefix sum turns the flags into places
// in the layer, and `record` writes their points.

import package::common::random::hash;
import package::flock::boid::SPECIES_MASK;
import package::flock::newest::{memories, motions, places};
import package::flock::run_state_storage::run_state;
import package::flock::trail::{LAYERS, TrailPoint};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

struct Sampling {
    // Steps from one layer to the next.
    steps: u32,
    // Out of 2^32: the share of the boids that are followed.
    chance: u32,
}

var<uniform> sampling: Sampling;
var<storage, read_write> slots: array<u32>;
var<storage, read_write> points: array<TrailPoint>;

fn is_followed(index: u32) -> bool {
    return index < run_state.count && hash(places[index].id) <= sampling.chance;
}

@compute @workgroup_size(WORKGROUP)
fn choose(thread: Thread) {
    if thread_index(thread) < arrayLength(&slots) {
        slots[thread_index(thread)] = u32(is_followed(thread_index(thread)));
    }
}

@compute @workgroup_size(WORKGROUP)
fn record(thread: Thread) {
    let index = thread_index(thread);
    let width = arrayLength(&points) / LAYERS;
    if is_followed(index) && slots[index] < width {
        let motion = motions[index];
        let tag = pack2x16unorm(vec2f(0.0, memories[index].fear)) | (motion.tag & SPECIES_MASK);
        let layer = (run_state.step / sampling.steps) % LAYERS;
        points[layer * width + slots[index]] = TrailPoint(places[index].position, run_state.step, motion.velocity, tag);
    }
}
