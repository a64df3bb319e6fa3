// Copies the boids into the sorted copy.

import package::common::math::largest;
import package::flock::boid::Place;
import package::flock::bounds_mut::bounds;
import package::flock::newest::{memories, motions, places, poses};
import package::flock::params::params;
import package::flock::sorted_mut::{store_memory, store_motion, store_place, store_pose};
import package::flock::wrap::wrap;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

// For each sorted boid, its index before the sort.
var<storage> sources: array<u32>;

// Up to this many steps' lengths from the origin, a 32-bit position can still resolve a sixteenth of a step.
const MOST_STEPS_FROM_ORIGIN: f32 = 524288.0;

fn has_enough_precision(position: vec3f, velocity: vec3f) -> bool {
    let speed = length(velocity);
    let farthest = MOST_STEPS_FROM_ORIGIN * params.dt * max(speed, params.slowest_cruise);
    return speed == 0.0 || largest(abs(position)) <= farthest;
}

@compute @workgroup_size(WORKGROUP)
fn boids(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let source = sources[index];
    let place = places[source];
    let motion = motions[source];
    store_place(index, Place(wrap(place.position), place.id));
    store_motion(index, motion);
    store_pose(index, poses[source]);
    store_memory(index, memories[source]);
    if !has_enough_precision(wrap(place.position), motion.velocity) {
        bounds.is_too_far = 1u;
    }
}
