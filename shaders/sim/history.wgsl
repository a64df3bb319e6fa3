// Fills one layer of the history: choose, (scan), leave_marks.

struct Sampling {
    // From one layer to the next.
    steps: u32,
    // Out of 2^32: the share of the boids that are followed.
    chance: u32,
}

@group(0) @binding(0) var<uniform> sampling: Sampling;
@group(0) @binding(1) var<storage, read_write> slots: array<u32>;
@group(0) @binding(2) var<storage, read_write> marks: array<Mark>;
@group(0) @binding(3) var<storage> hunt: Hunt;
@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(21) var<storage> motions: array<Motion>;
@group(0) @binding(23) var<storage> memories: array<Memory>;

fn is_followed(index: u32) -> bool {
    return index < hunt.count && hash(places[index].id) <= sampling.chance;
}

@compute @workgroup_size(WORKGROUP)
fn choose(thread: Thread) {
    if thread_index(thread) < arrayLength(&slots) {
        slots[thread_index(thread)] = u32(is_followed(thread_index(thread)));
    }
}

@compute @workgroup_size(WORKGROUP)
fn leave_marks(thread: Thread) {
    let index = thread_index(thread);
    let width = arrayLength(&marks) / LAYERS;
    if is_followed(index) && slots[index] < width {
        let motion = motions[index];
        let tag = pack2x16unorm(vec2f(0.0, memories[index].fright)) | (motion.tag & SPECIES_MASK);
        let layer = (hunt.step / sampling.steps) % LAYERS;
        marks[layer * width + slots[index]] = Mark(places[index].position, hunt.step, motion.velocity, tag);
    }
}
