// The second half of a boid's step: the rules' accelerations become its next velocity. Each rule is in one of three
// groups. The ordinary rules share the species' `max_force`. The added rules are added after that limit. The escape
// rules get the boid away from danger, and only `max_acceleration` limits them.

import package::common::math::{Y_AXIS, flatten_if_2d, level_part, limit_length, right_of, unit_or};
import package::flock::params::{LANDING, OPTIONAL_FEATURES, params};
import package::flock::walk::walks;
import package::law::boid::{Boid, Neighborhood, has_law};
import package::law::forces::{Arrows, Total};
import package::law::gait::GRAVITY;
import all_rules::{Sums, steer_added, steer_escape, steer_ordinary};

// In radians. It is short of a right angle, where the tangent is infinite.
const STEEPEST_BANK: f32 = 1.5;

// The boid's acceleration by the built-in rules. They may also change its state.
fn steer(me: ptr<function, Boid>, neighborhood: Neighborhood, sums: Sums, arrows: ptr<function, Arrows>) -> vec3f {
    if !has_law(*me) {
        return vec3f();
    }
    let max_force = (*me).settings.max_force;
    let has_force_budget = OPTIONAL_FEATURES && (*me).settings.has_force_budget != 0u;
    var total = Total();
    if !has_force_budget {
        steer_ordinary(me, neighborhood, sums, &total, arrows);
        total.acceleration = limit_length(total.acceleration, max_force);
    }
    steer_added(me, neighborhood, sums, &total, arrows);
    var escape = Total();
    steer_escape(me, neighborhood, sums, &escape, arrows);
    if has_force_budget {
        var ordinary = Total(vec3f(), true, max(max_force - length(escape.acceleration), 0.0));
        steer_ordinary(me, neighborhood, sums, &ordinary, arrows);
        total.acceleration += ordinary.acceleration;
    }
    // The closer a threat, the more the other rules are held to the maximum force, so that none can outweigh fleeing.
    var usual = total.acceleration;
    // Just before touchdown they cannot lift it, or it would hover over those that have landed.
    usual.y *= select(1.0, 1.0 - saturate(1.5 * (*me).approach), LANDING);
    let urgency = select(0.0, (*me).urgency, (*me).settings.flee > 0.0);
    let wanted = escape.acceleration + mix(usual, limit_length(usual, max_force), urgency);
    let possible = select(in_flight(*me, wanted), level_part(wanted), walks((*me).settings.legs));
    return limit_length(possible, (*me).settings.max_acceleration);
}

// To accelerate sideways an animal must first roll. That takes time, and tilts its lift, so it also sinks.
// Gravity also slows it in a climb, and speeds it in a dive.
fn in_flight(me: Boid, wanted: vec3f) -> vec3f {
    if me.settings.inertia + me.settings.sink == 0.0 {
        return wanted;
    }
    let right = right_of(me.heading);
    let bank = clamp(me.bank, -STEEPEST_BANK, STEEPEST_BANK);
    let lag = me.settings.inertia * (GRAVITY * tan(bank) - dot(wanted, right));
    return wanted + lag * right - me.settings.sink * GRAVITY * ((1.0 - cos(bank)) * Y_AXIS + me.heading.y * me.heading);
}

fn next_velocity(me: Boid, acceleration: vec3f) -> vec3f {
    // Bounded first, so that its square is finite however wild the settings.
    let velocity = clamp(flatten_if_2d(me.velocity + acceleration * params.dt), vec3f(-1e18), vec3f(1e18));
    let speed = length(velocity);
    let allowed = clamp(speed, me.settings.min_speed, me.settings.max_speed);
    return select(flatten_if_2d(unit_or(velocity, me.heading) * allowed), velocity, allowed == speed);
}
