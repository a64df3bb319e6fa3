// Alarm. A boid that has to flee is startled, and so, a moment later, is any that sees it startled. A startled boid
// must rest before it can be startled again, so the wave runs only outward. It weakens with the time since the first
// scare.

//! group = "escape"
//! order = 20
//! color = 0xee3377

import package::common::math::{right_of, sin_turns};
import package::common::random::hash;
import package::flock::boid::LONG_AGO;
import package::flock::params::{LANDING, params};
import package::flock::run_state::run_state;
import package::law::boid::{Boid, Neighbor};
import package::law::signal::{aged, bearing_of, direction_of};

// An alarm's bits in `Motion.tag`, from the top: 1 for whether others can see it, 5 of freshness, 1 of side, and 6 of
// bearing. Neighbors copy all but the bearing. Among several tags, the greatest has the alarm to copy.
const ALARM_BITS: u32 = 0xfff8u;
const COPIED_BITS: u32 = 0xfe00u;
const ALARM_SHOWN: u32 = 0x8000u;
const FRESHEST_ALARM: u32 = 31u;
const BEARINGS: u32 = 64u;

struct Alarm {
    // Counts down from when the first boid was scared.
    freshness: u32,
    // 1 if it swerves first to the right. All in one wave swerve alike, and so do not collide.
    side: u32,
    // Away from what startled it.
    bearing: u32,
    // Steps since it was startled.
    steps: u32,
}

struct Sum {
    // The greatest of its neighbors' alarm bits.
    tag: u32,
    // The sum of the offsets to those that show an alarm.
    offset: vec3f,
}

fn unpack_alarm(tag: u32, steps: u32) -> Alarm {
    return Alarm(extractBits(tag, 10u, 5u), extractBits(tag, 9u, 1u), extractBits(tag, 3u, 6u), steps);
}

fn pack_alarm(me: Boid, alarm: Alarm) -> u32 {
    let delay = me.settings.alarm_delay;
    let is_due = alarm.steps + 1u >= delay && alarm.steps + 1u < delay + me.settings.alarm_steps;
    let shown = select(0u, ALARM_SHOWN, is_due && alarm.freshness > 0u);
    return shown | (alarm.freshness << 10u) | (alarm.side << 9u) | (alarm.bearing << 3u);
}

fn see(other: Neighbor, sum: Sum) -> Sum {
    let is_shown = (other.tag & ALARM_SHOWN) != 0u;
    return Sum(max(sum.tag, other.tag & COPIED_BITS), sum.offset + f32(is_shown) * other.offset);
}

fn is_on(me: Boid) -> bool {
    return me.settings.alarm_burst + me.settings.alarm_swerve > 0.0;
}

fn next_alarm(me: Boid, sum: Sum) -> Alarm {
    var alarm = unpack_alarm(me.tag, min(me.memory.since_alarm + 1u, LONG_AGO));
    // One that lands must know when to take off, even if a startle gives it no push.
    if !is_on(me) && !(LANDING && me.settings.land > 0.0) {
        return alarm;
    }
    if alarm.steps >= me.settings.alarm_rest {
        if me.urgency > 0.0 && me.settings.flee > 0.0 {
            // The side changes seldom, so that boids scared at about the same time start one wave.
            let side = hash((run_state.step / me.settings.alarm_rest) ^ params.seed) & 1u;
            alarm = Alarm(FRESHEST_ALARM, side, bearing_of(me.fleeing, BEARINGS), 0u);
        } else if sum.tag >= ALARM_SHOWN {
            alarm = unpack_alarm(sum.tag, 0u);
            alarm.bearing = bearing_of(-sum.offset, BEARINGS);
        }
    }
    alarm.freshness = aged(alarm.freshness, FRESHEST_ALARM, me.settings.alarm_life);
    return alarm;
}

fn update(me: ptr<function, Boid>, sum: Sum) {
    let alarm = next_alarm(*me, sum);
    (*me).tag = ((*me).tag & ~ALARM_BITS) | pack_alarm(*me, alarm);
    (*me).memory.since_alarm = alarm.steps;
}

// One burst, halfway between ahead and away, and one swerve to the side and back, which rolls the body.
fn startle(me: Boid, alarm: Alarm, progress: f32) -> vec3f {
    let away = 0.5 * (direction_of(alarm.bearing, BEARINGS) + me.heading);
    let aside = select(-1.0, 1.0, alarm.side == 1u) * right_of(me.heading);
    let strength = sqrt(f32(alarm.freshness) / f32(FRESHEST_ALARM));
    let burst = me.settings.alarm_burst * sin_turns(0.5 * progress) * away;
    let swerve = me.settings.alarm_swerve * sin_turns(progress) * aside;
    return strength * (burst + swerve);
}

fn steer(me: Boid) -> vec3f {
    let alarm = unpack_alarm(me.tag, me.memory.since_alarm);
    // Each pulse is followed by a pause of the same length. Every boid repeats alike, so each pulse is a wave.
    let durations = (f32(alarm.steps) + 0.5) / f32(me.settings.alarm_steps);
    let pulse = floor(0.5 * durations);
    let progress = durations - 2.0 * pulse;
    if pulse >= f32(me.settings.alarm_pulses) || progress >= 1.0 {
        return vec3f();
    }
    // A boid that is close to the threat flees instead.
    return (1.0 - me.urgency) * startle(me, alarm, progress);
}
