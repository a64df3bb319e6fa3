// Level travel: a boid brakes its climbing and diving.

//! group = "ordinary"
//! order = 50
//! color = 0x999933

import package::common::math::Y_AXIS;
import package::law::boid::Boid;

// Per second: how fast vertical speed is lost at weight 1.
const LEVEL_GAIN: f32 = 0.5;

fn steer(me: Boid) -> vec3f {
    return -me.settings.level * LEVEL_GAIN * me.velocity.y * Y_AXIS;
}
