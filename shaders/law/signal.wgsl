// A signal is a turn or an alarm. It passes from boid to boid in a few bits of `Motion.tag`, which hold its direction
// and its freshness.

import package::common::math::{FLAT, TAU, level_part, sin_turns, unit_or};
import package::flock::run_state::run_state;

// A cap on a signal's lifetime in steps, so that the products below fit in 32 bits. It is days at the usual rate.
const LONGEST_LIFE: u32 = 0x1000000u;

// A signal's freshness one step later. It falls from `freshest` to 0 in `lifetime_steps` steps. It falls at the same
// steps in every boid, so all copies of one signal stay equal.
fn aged(freshness: u32, freshest: u32, lifetime_steps: u32) -> u32 {
    let steps = min(lifetime_steps, LONGEST_LIFE);
    let now = run_state.step % steps;
    return freshness - min(freshness, (now + 1u) * freshest / steps - now * freshest / steps);
}

// Rounds a direction to one of `points` compass points. `points` must be a power of two.
fn bearing_of(direction: vec3f, points: u32) -> u32 {
    let level = unit_or(level_part(direction), vec3f(1.0, 0.0, 0.0));
    return u32(round((atan2(select(level.z, level.y, FLAT), level.x) / TAU + 1.0) * f32(points))) & (points - 1u);
}

fn direction_of(bearing: u32, points: u32) -> vec3f {
    let turns = f32(bearing) / f32(points);
    let direction = vec3f(sin_turns(turns + 0.25), 0.0, sin_turns(turns));
    return select(direction, direction.xzy, FLAT);
}
