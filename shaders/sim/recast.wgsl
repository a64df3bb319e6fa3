// Moves the boids that stay, in order, to the buffers of a flock of another size: mark, (scan), and move each array.

// For each old species: its new position or GONE, and the highest id that stays.
@group(0) @binding(1) var<storage> fates: array<vec2u>;
// 1 for each boid that stays, and once scanned, its new index.
@group(0) @binding(2) var<storage, read_write> marks: array<u32>;
@group(0) @binding(3) var<storage> old_items: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> new_items: array<vec4u>;
@group(0) @binding(5) var<storage> hunt: Hunt;
@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(21) var<storage, read_write> motions: array<Motion>;

const GONE: u32 = 0xffffffffu;

@compute @workgroup_size(WORKGROUP)
fn mark(thread: Thread) {
    let index = thread_index(thread);
    if index >= hunt.count {
        return;
    }
    let tag = motions[index].tag;
    let fate = fates[tag & SPECIES_MASK];
    marks[index] = u32(fate.x != GONE && places[index].id <= fate.y);
    motions[index].tag = (tag & ~SPECIES_MASK) | (fate.x & SPECIES_MASK);
}

@compute @workgroup_size(WORKGROUP)
fn move_items(thread: Thread) {
    let index = thread_index(thread);
    if index < arrayLength(&old_items) && marks[index + 1u] > marks[index] {
        new_items[marks[index]] = old_items[index];
    }
}
