// The state of a boid. It is split over four arrays, so that a search reads only what it needs, and so that no
// array takes more than 16 bytes a boid of the 128 MiB that some adapters can bind.

struct Place {
    position: vec3f,
    id: u32,
}

struct Motion {
    velocity: vec3f,
    // What its neighbors can read beside its velocity. From the low bits up: its species (3 bits), its alarm
    // (13 bits, see rules/alarm.wgsl) and its turn (16 bits, see rules/turn.wgsl).
    tag: u32,
}

struct Pose {
    // Radians, positive with the right wing down.
    bank: f32,
    // The phase of its wingbeat or tail beat, from 0 to 1.
    beat: f32,
    // How hard it flaps or swims, from 0 (gliding) to 1.
    effort: f32,
    // How many neighbors it steered by at the last step.
    neighbors: u32,
}

struct Memory {
    // For a boid that follows its nearest: the distance to its farthest neighbor at the last step, or FAR if it had too
    // few. It sizes the next search, and can widen separation.
    reach: f32,
    // From 0 to 1: how hard it has lately had to flee, from a threat or a smell.
    fear: f32,
    // Steps since it began its last turn, and since it was last startled. They stop counting at LONG_AGO.
    since_turn: u32,
    since_alarm: u32,
}

// What a boid with far sight took from its last look at the flock.
struct Sight {
    // How it steers until the next, at weight 1.
    pull: vec3f,
    // Two numbers from 0 to 1, by `pack2x16unorm`: how near it is to the flock's rim, and how far it has strayed.
    place: u32,
}

// A boid that has landed stays where it is. It keeps this speed, in meters a second, only so that it has a heading.
const RESTING_SPEED: f32 = 1e-9;

fn is_resting(velocity: vec3f) -> bool {
    return abs(length(velocity) - RESTING_SPEED) < 0.5 * RESTING_SPEED;
}

const SPECIES_MASK: u32 = 7u;
const LONG_AGO: u32 = 0x40000000u;
const MAX_SPECIES: u32 = 8u;
const MAX_PREDATORS: u32 = 16u;
