// A boid turns to head with the flow, or at a weight below 0 into it.

//! group = "added"
//! order = 30
//! color = 0x99ddff
//! when = ["flow"]

import package::common::math::limit_length;
import package::flock::flow::flow_at;
import package::flock::run_state::run_state;
import package::law::boid::Boid;

struct Settings {
    flow: f32,
}

fn is_on(settings: Settings) -> bool {
    return settings.flow != 0.0;
}

fn steer(me: Boid, settings: Settings) -> vec3f {
    let flow = flow_at(me.position, run_state.step) / max(me.settings.cruise_speed, 1e-6);
    return settings.flow * me.settings.max_force * limit_length(flow - me.heading * dot(flow, me.heading), 1.0);
}
