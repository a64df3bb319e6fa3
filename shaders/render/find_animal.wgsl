// Finds the animal that the camera rides, by its id, and works out where the eye is.

import package::flock::boid::{MAX_PREDATORS, MAX_SPECIES, SPECIES_MASK};
import package::flock::newest::{motions, places};
import package::flock::run_state::{AWAY, previous_run_state, run_state};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::render::between::{blend_within, previous_position, through_walls};

struct Wanted {
    // From the animal to the eye.
    to_eye: vec3f,
    blend: f32,
    world_size: vec3f,
    id: u32,
    count: u32,
    is_predator: u32,
    has_previous: u32,
    wraps: u32,
    // How far above its position the camera aims, for each species and for the predator. A walker's is at its feet.
    heights: array<f32, MAX_SPECIES>,
    @size(16) predator_height: f32,
}

struct FoundAnimal {
    eye: vec3f,
    is_found: u32,
    velocity: vec3f,
    position: vec3f,
}

// As a uniform, Mesa 22 would compile the kernel again for each value.
var<storage> wanted: Wanted;
var<storage, read_write> found: FoundAnimal;

fn report(earlier: vec3f, later: vec3f, velocity: vec3f, height: f32) {
    var position = mix(earlier, later, blend_within(wanted.world_size, earlier, later, wanted.blend));
    if wanted.wraps != 0u {
        position = through_walls(wanted.world_size, earlier, later, wanted.blend);
    }
    position.y += height;
    found = FoundAnimal(position + wanted.to_eye, 1u, velocity, position);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index >= wanted.count {
        return;
    }
    if wanted.is_predator == 0u {
        if index < run_state.count && places[index].id == wanted.id {
            let later = places[index].position;
            let height = wanted.heights[motions[index].tag & SPECIES_MASK];
            report(previous_position(index, later, wanted.has_previous), later, motions[index].velocity, height);
        }
    } else if wanted.id < MAX_PREDATORS && run_state.predators[wanted.id].phase != AWAY {
        let earlier = previous_run_state.predators[wanted.id];
        let later = run_state.predators[wanted.id];
        var start = earlier.position;
        if earlier.phase == AWAY {
            start = later.position;
        }
        report(start, later.position, later.velocity, wanted.predator_height);
    }
}
