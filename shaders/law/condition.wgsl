// How a step changes a boid's fear and energy.

import package::flock::params::{OPTIONAL_FEATURES, params};
import package::flock::pheromone::MOST_SMELLED_FEAR;
import package::law::boid::Boid;

// A full fear wears off in this time.
const FEAR_SECONDS: f32 = 3.0;

fn next_fear(me: Boid) -> f32 {
    let fear = saturate(max(me.memory.fear - params.dt / FEAR_SECONDS, 2.0 * me.urgency));
    return select(fear, max(fear, MOST_SMELLED_FEAR * me.smelled_fear), OPTIONAL_FEATURES);
}

// Food is shared with its neighbors, and speed costs as its square.
fn next_energy(me: Boid, neighbors: u32, velocity: vec3f) -> f32 {
    let evolution = params.evolution;
    let cruise_speed = max(params.species[me.species].cruise_speed, 1e-6);
    let eaten = evolution.food / (1.0 + evolution.sharing * f32(neighbors));
    let spent = evolution.cost * dot(velocity, velocity) / (cruise_speed * cruise_speed);
    return select(me.life.energy, clamp(me.life.energy + (eaten - spent) * params.dt, -1.0, 1.0), evolution.limit > 0u);
}
