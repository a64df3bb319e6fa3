// Alarm. A boid that has to flee is startled, and so, a moment later, is any that sees it startled. Each must then
// rest, so the wave runs only outward, and it weakens with the age of the first scare, so it dies out.

// The bits of a tag that others see, from the top: shown, 5 of freshness, and the side. Below them lie 6 of bearing.
const ALARM_BITS: u32 = 0x1fc00u;
const ALARM_SHOWN: u32 = 0x10000u;
const FRESHEST_ALARM: u32 = 31u;
const BEARINGS: u32 = 64u;

struct Alarm {
    // Counts down from when the first boid was scared.
    freshness: u32,
    // 1 if it swerves first to the right. All in one wave swerve alike, and so do not collide.
    side: u32,
    // Away from what startled it.
    bearing: u32,
    // Since it was startled.
    steps: u32,
}

fn unpack_alarm(tag: u32, steps: u32) -> Alarm {
    return Alarm(extractBits(tag, 11u, 5u), extractBits(tag, 10u, 1u), extractBits(tag, 4u, 6u), steps);
}

fn pack_alarm(alarm: Alarm) -> u32 {
    let is_due = alarm.steps + 1u >= kind.alarm_delay && alarm.steps + 1u < kind.alarm_delay + kind.alarm_steps;
    let shown = select(0u, ALARM_SHOWN, is_due && alarm.freshness > 0u);
    return shown | (alarm.freshness << 11u) | (alarm.side << 10u) | (alarm.bearing << 4u);
}

fn heed_alarms(escape: vec3f) {
    if me.alarm.steps >= kind.alarm_rest {
        if seen.urgency > 0.0 && kind.flee > 0.0 {
            // It changes seldom, so that those scared at about one time start one wave.
            let side = hash((hunt.step / kind.alarm_rest) ^ params.seed) & 1u;
            me.alarm = Alarm(FRESHEST_ALARM, side, bearing_of(escape, BEARINGS), 0u);
        } else if seen.alarm >= ALARM_SHOWN {
            me.alarm = unpack_alarm(seen.alarm, 0u);
            me.alarm.bearing = bearing_of(-seen.alarmed_offset, BEARINGS);
        }
    }
    me.alarm.freshness = aged(me.alarm.freshness, FRESHEST_ALARM, kind.alarm_life);
}

// One burst, halfway between ahead and away, and one swerve to the side and back, which rolls the body.
fn startle() -> vec3f {
    if me.alarm.steps >= kind.alarm_steps {
        return vec3f();
    }
    let progress = (f32(me.alarm.steps) + 0.5) / f32(kind.alarm_steps);
    let away = 0.5 * (direction_of(me.alarm.bearing, BEARINGS) + me.heading);
    let aside = select(-1.0, 1.0, me.alarm.side == 1u) * right_of(me.heading);
    let strength = sqrt(f32(me.alarm.freshness) / f32(FRESHEST_ALARM));
    return strength * (kind.alarm_burst * wave(0.5 * progress) * away + kind.alarm_swerve * wave(progress) * aside);
}
