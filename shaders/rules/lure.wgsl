// The viewer's pointer draws boids toward it, while it is set to attract.

//! group = "added"
//! order = 90
//! color = 0xffccaa

import package::common::math::limit_length;
import package::flock::params::{ATTRACTS, params};
import package::law::boid::Boid;
import package::law::pointer::from_pointer;

// It draws boids from this many of its radii away, with this many times their maximum force.
const LURE_RADII: f32 = 3.0;
const LURE_GAIN: f32 = 1.5;

fn is_on() -> bool {
    return params.pointer.effect == ATTRACTS;
}

fn steer(me: Boid) -> vec3f {
    let offset = from_pointer(me.position);
    return -LURE_GAIN * me.settings.max_force * limit_length(2.0 * offset, 1.0) * saturate(LURE_RADII - length(offset));
}
