// Landing. A boid that has flown for long enough with no scare comes down on whatever is below it, and rests there. It
// takes off when it is scared or startled, so an alarm sends a resting flock up in a wave.

//! group = "escape"
//! order = 40
//! color = 0x8c6d31

import package::common::math::{Y_AXIS, level_part, limit_length, unit_or};
import package::common::random::{hash, random_in_cube};
import package::flock::boid::is_resting;
import package::flock::ground::touch_ground;
import package::flock::nearby::obstacles_heeded;
import package::flock::params::{LANDING, Legs, params};
import package::flock::run_state::run_state;
import package::flock::travel::{in_the_open, touch_obstacles};
import package::law::boid::{Boid, random_for_step};

// Each boid's time in the air differs from its species' by up to this share.
const FLIGHT_SPREAD: f32 = 0.25;
// It takes this many seconds to give itself over to landing.
const SETTLING_SECONDS: f32 = 2.0;
// It slows down from the height that it would cruise through in this many seconds.
const APPROACH_SECONDS: f32 = 0.5;
// These four are shares of its cruise speed: its fastest and slowest descent, its speed at touchdown, and that of its leap.
const FASTEST_SINK: f32 = 0.35;
const SLOWEST_SINK: f32 = 0.06;
const TOUCHDOWN_SPEED: f32 = 0.12;
const LEAP_SPEED: f32 = 0.3;
// After taking off it climbs for this many seconds, at first with this share of its speed.
const CLIMB_SECONDS: f32 = 3.0;
const CLIMB_SHARE: f32 = 0.6;
// Per second: how fast it takes up the descent or the climb that it wants, at weight 1.
const VERTICAL_GAIN: f32 = 6.0;

fn is_on(me: Boid) -> bool {
    return LANDING && me.settings.land > 0.0;
}

// Steps since the run began, or since it last took off or was startled.
fn steps_flown(me: Boid) -> u32 {
    return min(me.memory.since_alarm, run_state.step);
}

// From 1 at touchdown to 0 at the top of its approach.
fn lowness(me: Boid) -> f32 {
    return 1.0 - saturate(me.drop / max(APPROACH_SECONDS * params.species[me.species].cruise_speed, 1e-6));
}

fn prepare(me: ptr<function, Boid>) {
    if !is_on(*me) {
        return;
    }
    let position = (*me).position;
    let sight = 2.0 * params.world_size.y;
    let below = touch_ground(position, -Y_AXIS, touch_obstacles(obstacles_heeded(position, sight), position, -Y_AXIS, sight));
    let own = &(*me).settings;
    (*me).drop = select(1e18, below.distance, below.distance < sight);
    (*me).is_resting = is_resting((*me).velocity);
    let flight = f32((*own).flight_steps) * (1.0 + FLIGHT_SPREAD * random_in_cube(hash((*me).id) + params.seed).x);
    let overdue = (f32(steps_flown(*me)) - flight) * params.dt;
    let landing = saturate(overdue / SETTLING_SECONDS) * f32(below.distance < sight && !(*me).is_resting);
    (*me).landing = landing;

    // Its limits move no faster than its force could change its speed, or they would jerk it.
    let speed = length((*me).velocity);
    let change = (*own).max_force * params.dt;
    let slowing = landing * lowness(*me);
    (*me).approach = slowing;
    (*own).cruise_speed *= mix(1.0, TOUCHDOWN_SPEED, slowing);
    let most = mix((*own).max_speed, (*own).cruise_speed, slowing);
    (*own).max_speed = min((*own).max_speed, max(most, speed - change));
    (*own).min_speed = min(min((*own).min_speed * (1.0 - slowing), speed + change), (*own).max_speed);
    // It gives up whatever would hold it in the air.
    (*own).level *= 1.0 - landing;
    (*own).height *= 1.0 - landing;
    (*own).vertical_edges *= 1.0 - landing;
    (*own).turn *= 1.0 - slowing;
    (*own).cohesion *= 1.0 - slowing;
    (*own).alignment *= 1.0 - slowing;
    (*own).room *= 1.0 - slowing;
}

fn is_in_the_open(position: vec3f) -> bool {
    return all(in_the_open(position, Legs(), 0u) == position);
}

fn update(me: ptr<function, Boid>) {
    if !(LANDING && (*me).is_resting) {
        return;
    }
    let is_scared = (*me).memory.since_alarm == 0u || ((*me).urgency > 0.0 && (*me).settings.flee > 0.0);
    // An edit can take its perch away, or put an obstacle where it is.
    let has_lost_perch = (*me).drop > 0.25 * (*me).settings.clearance || !is_in_the_open((*me).position);
    if is_scared || has_lost_perch || random_for_step(*me) < (*me).settings.waking_chance {
        let away = unit_or(level_part((*me).fleeing), (*me).heading);
        (*me).heading = normalize(away + Y_AXIS);
        (*me).velocity = LEAP_SPEED * (*me).settings.cruise_speed * (*me).heading;
        (*me).memory.since_alarm = 0u;
        (*me).is_resting = false;
    }
}

fn steer(me: Boid) -> vec3f {
    let low = lowness(me);
    let sink = params.species[me.species].cruise_speed * mix(FASTEST_SINK, SLOWEST_SINK, low);
    let fresh = saturate(1.0 - f32(me.memory.since_alarm) * params.dt / CLIMB_SECONDS);
    let climb = max(fresh * CLIMB_SHARE * length(me.velocity) - me.velocity.y, 0.0);
    let change = me.landing * (-sink - me.velocity.y) + saturate(4.0 * low) * f32(fresh > 0.0) * climb;
    return me.settings.land * limit_length(VERTICAL_GAIN * change * Y_AXIS, 2.0 * me.settings.max_force);
}
