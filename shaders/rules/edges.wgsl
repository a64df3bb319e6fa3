// Steer-back, in a world with steer edges: a gentle pull to the middle, a strong one from the edge, and a pull to the
// middle height.

//! group = "added"
//! order = 70
//! color = 0xe69f00

import package::common::math::{Y_AXIS, level_part, limit_length, right_of, unit_or};
import package::flock::params::params;
import package::law::boid::Boid;
import package::law::world::share_of_world;

// The edge rules begin this share of the way from the middle of the world to its edge.
const EDGE_STARTS_AT: f32 = 0.55;
// These three are in speed squared over the world's half-size, so they suit any animal in any world.
const HOME_GAIN: f32 = 10.0;
const EDGE_GAIN: f32 = 18.0;
const HEIGHT_GAIN: f32 = 8.0;

struct Settings {
    home: f32,
}

fn level_half_size() -> f32 {
    return 0.5 * min(params.world_size.x, params.world_size.z);
}

fn home(me: Boid, settings: Settings) -> vec3f {
    let gain = settings.home * HOME_GAIN * me.settings.cruise_speed * me.settings.cruise_speed / level_half_size();
    return -gain * limit_length(level_part(share_of_world(me.position)) / EDGE_STARTS_AT, 1.0);
}

// Grows with the square of the speed, as the radius of a turn does.
fn edge(me: Boid) -> vec3f {
    let share = share_of_world(me.position);
    // The world is an upright cylinder, or in 2D a rectangle.
    let across = share * vec3f(1.0, 0.0, 1.0);
    let speed_square = max(dot(me.velocity, me.velocity), me.settings.cruise_speed * me.settings.cruise_speed);
    let outward = vec2f(length(across), abs(share.y) * me.settings.vertical_edges);
    let past = clamp((outward - EDGE_STARTS_AT) / (1.0 - EDGE_STARTS_AT), vec2f(), vec2f(4.0));
    let inward = -unit_or(across, vec3f()) * past.x / level_half_size()
        - sign(share.y) * Y_AXIS * past.y / params.world_size.y;
    // Braking alone would never turn a boid that meets the edge head-on at its least speed.
    let against = min(dot(inward, me.heading), 0.0);
    let aside = unit_or(inward - me.heading * dot(inward, me.heading), right_of(me.heading));
    return EDGE_GAIN * speed_square * (inward - 0.5 * against * aside);
}

fn height(me: Boid) -> vec3f {
    let speed = me.settings.cruise_speed;
    let gain = me.settings.height * HEIGHT_GAIN * speed * speed / (0.5 * params.world_size.y);
    return -gain * clamp(share_of_world(me.position).y, -1.0, 1.0) * Y_AXIS;
}

fn is_on() -> bool {
    return params.steer_edges != 0u;
}

fn steer(me: Boid, settings: Settings) -> vec3f {
    return home(me, settings) + edge(me) + height(me);
}
