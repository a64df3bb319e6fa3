// Each animal's velocity over the ground: its own, and what the flow adds.

// The boids' slots, and then the hunters.
@group(0) @binding(1) var<storage, read_write> over_ground: array<Motion>;
@group(0) @binding(4) var<storage> hunt: Hunt;
@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(21) var<storage> motions: array<Motion>;

fn ground_velocity(position: vec3f, velocity: vec3f, carry: f32, seed: u32) -> vec3f {
    // As `drift` had it in the step that led here, so that it is that step's move over its time.
    let step = max(hunt.step, 1u) - 1u;
    let halfway = position - 0.5 * params.dt * (velocity + carry * flow_at(position, step));
    let carried = velocity + carry * flow_at(halfway, step);
    // One that the flow presses on an obstacle slides along it.
    return travel(fold(position), carried, seed).velocity;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    let slots = arrayLength(&over_ground) - MAX_PREDATORS;
    var place = Place();
    var motion = Motion();
    var carry = 1.0;
    if index < params.count {
        place = places[index];
        motion = motions[index];
        carry = params.species[motion.tag & SPECIES_MASK].carry;
    } else if index >= slots && index < slots + MAX_PREDATORS {
        place = Place(hunt.hunters[index - slots].position, index - slots);
        motion.velocity = hunt.hunters[index - slots].velocity;
    } else {
        return;
    }
    over_ground[index] = Motion(ground_velocity(place.position, motion.velocity, carry, place.id), motion.tag);
}
