// How a step changes a boid's fright and energy.

import package::flock::params::{FURTHER, params};
import package::flock::pheromone::SMELLED_FRIGHT;
import package::law::boid::Boid;

// A full fright wears off in this time.
const FRIGHT_SECONDS: f32 = 3.0;

fn next_fright(me: Boid) -> f32 {
    let fright = saturate(max(me.memory.fright - params.dt / FRIGHT_SECONDS, 2.0 * me.urgency));
    return select(fright, max(fright, SMELLED_FRIGHT * me.fear), FURTHER);
}

// Food is shared with its neighbors, and speed costs as its square.
fn next_energy(me: Boid, neighbors: u32, velocity: vec3f) -> f32 {
    let evolution = params.evolution;
    let cruise_speed = max(params.species[me.species].cruise_speed, 1e-6);
    let eaten = evolution.food / (1.0 + evolution.sharing * f32(neighbors));
    let spent = evolution.cost * dot(velocity, velocity) / (cruise_speed * cruise_speed);
    return select(me.life.energy, clamp(me.life.energy + (eaten - spent) * params.dt, -1.0, 1.0), evolution.limit > 0u);
}
