// Each animal's velocity over the ground: its own, and what the flow adds.

import package::flock::boid::{MAX_PREDATORS, Motion, Place, SPECIES_MASK, is_resting};
import package::flock::flow::flow_at;
import package::flock::newest::{motions, places};
import package::flock::params::params;
import package::flock::run_state_storage::run_state;
import package::flock::travel::travel;
import package::flock::walk::walks;
import package::flock::wrap::wrap;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

// One for each of the first so many boids, and then one for each predator.
var<storage, read_write> over_ground: array<Motion>;

fn ground_velocity(position: vec3f, velocity: vec3f, carry: f32, seed: u32) -> vec3f {
    // The flow is sampled as `travel_with_flow` sampled it in the last step, so the result is that step's move divided
    // by its time.
    let step = max(run_state.step, 1u) - 1u;
    let halfway = position - 0.5 * params.dt * (velocity + carry * flow_at(position, step));
    let carried = velocity + carry * flow_at(halfway, step);
    // An animal that the flow presses against an obstacle slides along it.
    return travel(wrap(position), carried, false, seed).velocity;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    let slots = arrayLength(&over_ground) - MAX_PREDATORS;
    var place = Place();
    var motion = Motion();
    var carry = 1.0;
    var is_grounded = false;
    if index < min(params.count, slots) {
        place = places[index];
        motion = motions[index];
        carry = params.species[motion.tag & SPECIES_MASK].carry;
        is_grounded = walks(params.species[motion.tag & SPECIES_MASK].legs) || is_resting(motion.velocity);
    } else if index >= slots && index < slots + MAX_PREDATORS {
        place = Place(run_state.predators[index - slots].position, index - slots);
        motion.velocity = run_state.predators[index - slots].velocity;
        is_grounded = walks(params.predators[index - slots].legs);
    } else {
        return;
    }
    if !is_grounded {
        motion.velocity = ground_velocity(place.position, motion.velocity, carry, place.id);
    }
    over_ground[index] = motion;
}
