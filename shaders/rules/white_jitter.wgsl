// Jitter as white noise, for a `jitter_period` of 0. It turns a boid without changing its speed.
//
// White noise must be stronger the shorter the steps are, so holding it to the maximum force would make it depend on
// the rate. That is why it is not in the ordinary group.

//! group = "added"
//! order = 60
//! color = 0x8877ff

import package::common::math::{TAU, flatten_if_2d, sin_turns, unit_or};
import package::common::random::random_in_cube;
import package::flock::params::params;
import package::law::boid::{Boid, Neighborhood, random_for_step};

fn is_on(me: Boid) -> bool {
    return me.settings.white_jitter > 0.0;
}

fn steer(me: Boid, neighborhood: Neighborhood) -> vec3f {
    // Alignment removes less noise in discrete steps than in continuous time. This makes up for that.
    let variance = max(1.0 - 0.5 * me.settings.alignment * min(neighborhood.flockmates, 1.0) * params.dt, 0.5);
    let noise = me.settings.white_jitter * sqrt(variance) * flatten_if_2d(random_in_cube(~random_for_step(me)));
    let sideways = noise - me.heading * dot(noise, me.heading);
    let speed = length(me.velocity);
    let turns = length(sideways) * params.dt / (TAU * max(speed, 1e-6));
    let turned = me.heading * sin_turns(turns + 0.25) + unit_or(sideways, vec3f()) * sin_turns(turns);
    return (turned - me.heading) * speed / params.dt;
}
