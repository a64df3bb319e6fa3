// Jitter: a random push that blends smoothly from one direction to the next. Each boid has its own phase.

//! group = "ordinary"
//! order = 70
//! color = 0x8877ff

import package::common::math::flatten_if_2d;
import package::common::random::{hash, random_in_cube};
import package::flock::params::params;
import package::flock::run_state::run_state;
import package::law::boid::Boid;

fn steer(me: Boid) -> vec3f {
    let own = hash(me.id ^ params.seed);
    let steps = run_state.step + own % me.settings.jitter_steps;
    let period = steps / me.settings.jitter_steps;
    let blend = f32(steps - period * me.settings.jitter_steps) / f32(me.settings.jitter_steps);
    let noise = mix(random_in_cube(own + hash(period)), random_in_cube(own + hash(period + 1u)), blend);
    return me.settings.jitter * flatten_if_2d(noise);
}
