// What a built-in rule is given. docs/built-in-rules.md says how to write one.

import package::common::random::hash;
import package::flock::boid::Memory;
import package::flock::life::Life;
import package::flock::params::{ANY_LAW, ANY_LAWLESS, Species, params};
import package::flock::run_state::run_state;

// The boid that is steering, as it was before this step. A rule's `prepare` and `update` may change it.
struct Boid {
    position: vec3f,
    id: u32,
    velocity: vec3f,
    species: u32,
    // The direction of its velocity.
    heading: vec3f,
    bank: f32,
    // Its index in the sorted state.
    index: u32,
    // Its species' settings. A rule may change them for this boid, and so weigh other rules.
    settings: Species,

    // These four are stored after the step, with the rules' changes, except that the search sets `memory.reach`.
    tag: u32,
    memory: Memory,
    // Its genes, energy and leadership.
    life: Life,
    // Which subgroup it is in, under `group_limit`. rules/shun.wgsl packs it.
    band_bits: vec4u,

    // From 0 to 1: how close the nearest threat is. rules/flee.wgsl sets it.
    urgency: f32,
    // The acceleration with which it flees. rules/flee.wgsl sets it.
    fleeing: vec3f,
    // From 0 to 1: how much the pheromone frightens it. rules/smell.wgsl sets it.
    smelled_fear: f32,
    // rules/land.wgsl sets these four. From 0 to 1: how far it means to land, and how near it is to touchdown.
    landing: f32,
    approach: f32,
    // Its height above whatever is below it.
    drop: f32,
    // Whether it has landed, and stays where it is.
    is_resting: bool,
}

// A boid that the search found.
struct Neighbor {
    // From the boid that is steering to this one, the short way round in a wrapped world.
    offset: vec3f,
    distance: f32,
    velocity: vec3f,
    species: u32,
    // Its index in the sorted state, for reading more about it.
    index: u32,
    // Its `Motion.tag`.
    tag: u32,
    // Whether the two flock together: they are of one species, and no rule's `flocks_with` says otherwise.
    is_flockmate: bool,
}

// Sums over a boid's neighbors that several rules need.
struct Neighborhood {
    count: u32,
    // The rest are of its flockmates only.
    flockmates: f32,
    velocity: vec3f,
    offset: vec3f,
    distance: f32,
}

// Whether the built-in rules steer it. Unless a scene has species of both kinds, the compiler knows.
fn has_law(me: Boid) -> bool {
    return ANY_LAW && (!ANY_LAWLESS || me.settings.has_law != 0u);
}

// Points toward a boid's flockmates. Its length is 0 when they are all round the boid, and 1 when they all lie one way,
// so it tells how near the boid is to the flock's edge. Hildenbrandt and others call that length centrality.
fn lopsidedness(neighborhood: Neighborhood) -> vec3f {
    return neighborhood.offset / max(neighborhood.distance, 1e-18);
}

// A random number that differs for each seed, boid and step.
fn random_for_step(me: Boid) -> u32 {
    return hash(hash(me.id ^ params.seed) ^ hash(~run_state.step));
}
