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
    // The distance to its farthest neighbor at the last step, or 0. Only a hint to the next search.
    reach: f32,
}

const SPECIES_MASK: u32 = 7u;
const CUT_SHORT: u32 = 8u;
const NEIGHBORS_SHIFT: u32 = 4u;
const MAX_SPECIES: u32 = 8u;
const MAX_PREDATORS: u32 = 16u;

// What a hunter is doing.
const AWAY: u32 = 0u;
const APPROACHING: u32 = 1u;
const ATTACKING: u32 = 2u;
const OVERSHOOTING: u32 = 3u;
const LEAVING: u32 = 4u;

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
