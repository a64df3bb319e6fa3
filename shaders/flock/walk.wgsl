// Moves an animal that walks through one step: over the ground, and never into an obstacle or onto a cliff.

import package::common::math::{TAU, Y_AXIS, level_part, right_of, unit_or};
import package::flock::ground::{ground_height, ground_slope};
import package::flock::nearby::obstacles_within;
import package::flock::params::{Legs, params};
import package::flock::travel::{Arrival, has_obstacles, in_the_open, touch_obstacles};
import package::flock::wrap::wrap;

// Whether any animal walks. Without, none of this is compiled.
override WALKERS: bool = false;

// Up a slope of 1 in this many, a walker goes at half of its speed.
const HALF_PACE_RUN: f32 = 3.0;
// A walker that is blocked turns aside by this much at a time, until it has turned right round.
const TURN_ASIDE: f32 = TAU / 12.0;
const MOST_TURNS: u32 = 6u;

fn walks(legs: Legs) -> bool {
    return WALKERS && legs.length > 0.0;
}

// The share of its speeds that a walker keeps on a heading.
fn pace_on(heading: vec3f) -> f32 {
    return 1.0 / (1.0 + HALF_PACE_RUN * max(heading.y, 0.0) / max(length(heading.xz), 1e-3));
}

// The bank that sets its feet square on the ground.
fn lean_at(position: vec3f, velocity: vec3f, legs: Legs) -> f32 {
    let heading = unit_or(velocity, vec3f(1.0, 0.0, 0.0));
    return -atan(dot(ground_slope(position.xz, legs.length), right_of(heading).xz) * length(heading.xz));
}

// Whether a walker may not go from one place to another, given the slope at each. One that is on a cliff already may go down
// it or along it.
fn is_too_steep(stride: vec3f, slope_before: vec2f, slope_after: vec2f, legs: Legs) -> bool {
    let is_on_cliff = length(slope_before) > legs.steepest;
    let is_steep = length(slope_after) > legs.steepest
        || abs(stride.y) > legs.steepest * max(length(stride.xz), legs.length);
    return is_steep && (!is_on_cliff || stride.y > 0.0);
}

// It keeps the speed and the compass heading of `velocity`, unless that way is blocked.
fn walk(position: vec3f, velocity: vec3f, legs: Legs, seed: u32) -> Arrival {
    let start = in_the_open(position, legs, seed);
    let speed = length(velocity);
    let slope = ground_slope(start.xz, legs.length);
    let ahead = unit_or(level_part(velocity), vec3f(1.0, 0.0, 0.0));
    var aside = right_of(ahead);
    var arrival = Arrival(start, velocity);
    for (var turns = 0u; turns <= MOST_TURNS; turns++) {
        let level = ahead * cos(f32(turns) * TURN_ASIDE) + aside * sin(f32(turns) * TURN_ASIDE);
        arrival.velocity = speed * normalize(level + dot(slope, level.xz) * Y_AXIS);
        var end = start + arrival.velocity * params.dt;
        end.y = ground_height(end.xz) + legs.lift;
        let stride = end - start;
        let slope_after = ground_slope(end.xz, legs.length);
        var is_blocked = is_too_steep(stride, slope, slope_after, legs);
        // Toward where it is free to go.
        var normal = -sign(dot(slope_after, level.xz)) * vec3f(slope_after.x, 0.0, slope_after.y);
        if has_obstacles() && !is_blocked {
            let reach = length(stride);
            let touch = touch_obstacles(obstacles_within(start, reach), start, unit_or(stride, level), reach);
            is_blocked = touch.distance < reach;
            normal = touch.normal;
        }
        if !is_blocked {
            arrival.position = wrap(end);
            break;
        }
        aside *= select(1.0, -1.0, turns == 0u && dot(normal, aside) < 0.0);
    }
    return arrival;
}
