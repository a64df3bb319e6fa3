// Moves the boids that stay into the buffers of a flock of another size, and keeps their order. `mark` flags them, a
// prefix sum turns the flags into new indices, and `move_items` runs once for each array of state.

import package::flock::boid::SPECIES_MASK;
import package::flock::newest_mut::{motions, places};
import package::flock::run_state_storage::run_state;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

// What becomes of a species.
struct Fate {
    // Its index in the new scene, or GONE.
    species: u32,
    // Its boids with higher ids than this are removed.
    highest_id: u32,
}

// For each old species.
var<storage> fates: array<Fate>;
// 1 for each boid that stays. After the prefix sum, its new index.
var<storage, read_write> new_indices: array<u32>;
var<storage> old_items: array<vec4u>;
var<storage, read_write> new_items: array<vec4u>;

const GONE: u32 = 0xffffffffu;

@compute @workgroup_size(WORKGROUP)
fn mark(thread: Thread) {
    let index = thread_index(thread);
    if index >= run_state.count {
        return;
    }
    let tag = motions[index].tag;
    let fate = fates[tag & SPECIES_MASK];
    new_indices[index] = u32(fate.species != GONE && places[index].id <= fate.highest_id);
    motions[index].tag = (tag & ~SPECIES_MASK) | (fate.species & SPECIES_MASK);
}

@compute @workgroup_size(WORKGROUP)
fn move_items(thread: Thread) {
    let index = thread_index(thread);
    if index < arrayLength(&old_items) && new_indices[index + 1u] > new_indices[index] {
        new_items[new_indices[index]] = old_items[index];
    }
}
