// The state of a run. A boid is split over three arrays, so that a search reads only places.

struct Place {
    position: vec3f,
    id: u32,
}

struct Motion {
    velocity: vec3f,
    // From the low bits up: the species, CUT_SHORT, and the number of neighbors at the last step.
    tag: u32,
}

struct Pose {
    // Radians, positive with the right wing down.
    bank: f32,
    beat: f32,
    effort: f32,
    // A packed Memory.
    memory: u32,
}

struct Memory {
    // The distance to its farthest neighbor at the last step, or 0. Only a hint to the next search.
    reach: f32,
    // From 0 to 1: how hard it has lately had to flee.
    fright: f32,
}

// The hint keeps the top half of its bits, rounded up.
fn pack_memory(memory: Memory) -> u32 {
    return ((bitcast<u32>(memory.reach) + 0xffffu) & 0xffff0000u) | u32(memory.fright * 65535.0);
}

fn unpack_memory(packed: u32) -> Memory {
    return Memory(bitcast<f32>(packed & 0xffff0000u), f32(packed & 0xffffu) / 65535.0);
}

const SPECIES_MASK: u32 = 7u;
const CUT_SHORT: u32 = 8u;
const NEIGHBORS_SHIFT: u32 = 4u;
const MAX_SPECIES: u32 = 8u;
const MAX_PREDATORS: u32 = 16u;

// What a hunter is doing.
const AWAY: u32 = 0u;
const COMING_ROUND: u32 = 1u;
const APPROACHING: u32 = 2u;
const ATTACKING: u32 = 3u;
const OVERSHOOTING: u32 = 4u;
const LEAVING: u32 = 5u;

struct Hunter {
    position: vec3f,
    phase: u32,
    velocity: vec3f,
    // Seconds in this phase.
    timer: f32,
    bank: f32,
    beat: f32,
    effort: f32,
    // From 0 to 1, so that it is drawn fading in and out.
    presence: f32,
}

struct Hunt {
    hunters: array<Hunter, MAX_PREDATORS>,
    // Steps taken, the warm-up included. Counted here so that one submission can hold many steps.
    step: u32,
}
