// Gusts: smooth, slow pushes that differ from one part of the world to another, and so bend and fold a large flock.

//! group = "ordinary"
//! order = 80
//! color = 0xddeeff

import package::flock::flow::eddy_at;
import package::flock::params::{EDDIES, params};
import package::flock::run_state::run_state;
import package::law::boid::Boid;

fn is_on() -> bool {
    return params.has_gusts != 0u;
}

fn steer(me: Boid) -> vec3f {
    var push = vec3f();
    for (var index = 0u; index < EDDIES; index++) {
        push += eddy_at(params.gusts[index], me.position, run_state.step);
    }
    return push;
}
