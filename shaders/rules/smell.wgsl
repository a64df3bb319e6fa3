// A boid flees from the pheromone, down its gradient.

//! group = "added"
//! order = 20
//! color = 0xf24073
//! when = ["pheromone"]

import package::common::math::{largest, unit_or};
import package::flock::params::params;
import package::flock::pheromone::{OUT_OF_PHEROMONE, pheromone_cell, pheromone_in};
import package::flock::pheromone_grid::fear_at;
import package::law::boid::Boid;

struct Settings {
    smell: f32,
}

// The pheromone's gradient and level where the boid is.
fn smelled_by(me: Boid) -> vec4f {
    let cell = pheromone_cell(me.position);
    if params.pheromone.cells.x == 0u || cell == OUT_OF_PHEROMONE {
        return vec4f();
    }
    return pheromone_in(cell);
}

fn update(me: ptr<function, Boid>, settings: Settings) {
    (*me).smelled_fear = f32(settings.smell > 0.0) * fear_at(params.pheromone, smelled_by(*me).w);
}

fn steer(me: Boid, settings: Settings) -> vec3f {
    let gradient = smelled_by(me).xyz;
    // Scaled first, since the square of a faint gradient would round to zero.
    let uphill = unit_or(gradient / max(largest(abs(gradient)), 1e-30), vec3f());
    return -settings.smell * me.settings.max_force * me.smelled_fear * uphill;
}
