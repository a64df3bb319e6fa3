// A boid returns to its cruise speed.

//! group = "ordinary"
//! order = 60
//! color = 0xbbbbbb

import package::law::boid::Boid;

fn steer(me: Boid) -> vec3f {
    return me.settings.cruise * (me.settings.cruise_speed - length(me.velocity)) * me.heading;
}
