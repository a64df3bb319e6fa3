// The state of a run apart from its boids: the predators, the step number and the population counts.

import package::flock::boid::MAX_PREDATORS;

// What a predator is doing.
const AWAY: u32 = 0u;
const COMING_ROUND: u32 = 1u;
const APPROACHING: u32 = 2u;
const ATTACKING: u32 = 3u;
const OVERSHOOTING: u32 = 4u;
const SHADOWING: u32 = 5u;
const LEAVING: u32 = 6u;

struct Predator {
    position: vec3f,
    phase: u32,
    velocity: vec3f,
    // Seconds in this phase.
    timer: f32,
    // These three are as in a boid's `Pose`.
    bank: f32,
    beat: f32,
    effort: f32,
    // From 0 to 1, so that it is drawn fading in and out.
    presence: f32,
}

struct RunState {
    predators: array<Predator, MAX_PREDATORS>,
    // Steps taken, the warm-up included. Counted here so that one submission can hold many steps.
    step: u32,
    // The number of boids now alive, and the id that the next to be born will have.
    count: u32,
    next_id: u32,
    // Since the end of the warm-up.
    eaten: u32,
    starved: u32,
    @size(12) born: u32,
}

var<uniform> run_state: RunState;
// As it was before the last step.
var<uniform> previous_run_state: RunState;
