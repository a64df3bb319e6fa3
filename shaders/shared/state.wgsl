// The state of a run. A boid is split over four arrays, so that a search reads only what it needs, and so that no
// array takes more than 16 bytes a boid of the 128 MiB that some adapters can bind.

struct Place {
    position: vec3f,
    id: u32,
}

struct Motion {
    velocity: vec3f,
    // From the low bits up: the species, CUT_SHORT, and the alarm and the turn that it passes on.
    tag: u32,
}

struct Pose {
    // Radians, positive with the right wing down.
    bank: f32,
    beat: f32,
    effort: f32,
    // How many it steered by at the last step.
    neighbors: u32,
}

struct Memory {
    // Under the nearest rule, the distance to its farthest neighbor at the last step.
    reach: f32,
    // From 0 to 1: how hard it has lately had to flee, from a threat or a smell.
    fright: f32,
    // In steps, up to LONG_AGO.
    since_turn: u32,
    since_alarm: u32,
}

const SPECIES_MASK: u32 = 7u;
const CUT_SHORT: u32 = 8u;
const LONG_AGO: u32 = 0x40000000u;
const MAX_SPECIES: u32 = 8u;
const MAX_PREDATORS: u32 = 16u;

// What a hunter is doing.
const AWAY: u32 = 0u;
const COMING_ROUND: u32 = 1u;
const APPROACHING: u32 = 2u;
const ATTACKING: u32 = 3u;
const OVERSHOOTING: u32 = 4u;
const SHADOWING: u32 = 5u;
const LEAVING: u32 = 6u;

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
    // The boids now alive, and the id that the next to be born will have.
    count: u32,
    next_id: u32,
    // Since the end of the warm-up.
    eaten: u32,
    starved: u32,
    born: u32,
}
