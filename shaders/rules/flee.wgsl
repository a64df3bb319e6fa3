// A boid flees from each predator that is near, and from the viewer's pointer while that is set to scare.

//! group = "escape"
//! order = 10
//! color = 0xf0e442

import package::common::math::{limit_length, right_of, unit_or};
import package::flock::params::{SCARES, params};
import package::flock::run_state::{AWAY, run_state};
import package::flock::wrap::wrap;
import package::law::boid::Boid;
import package::law::pointer::from_pointer;

// A predator's wake reaches this many scare radii.
const WAKE_RADII: f32 = 4.0;

struct Threat {
    // From the threat to the boid, in scare radii.
    offset: vec3f,
    // The threat's heading.
    path: vec3f,
}

// The threat is the nearest point of the way that the predator will go within its `warning` time.
fn threat_of(me: Boid, slot: u32) -> Threat {
    let predator = run_state.predators[slot];
    let offset = wrap(me.position - predator.position);
    let path = unit_or(predator.velocity, vec3f());
    let ahead = clamp(dot(offset, path), 0.0, params.predators[slot].warning * length(predator.velocity));
    return Threat((offset - ahead * path) / params.predators[slot].scare_radius, path);
}

fn urgency(threat: Threat) -> f32 {
    return saturate(2.0 * (1.0 - length(threat.offset)));
}

// Halfway between straight away from the predator and sideways out of its path.
fn flee(me: Boid, threat: Threat) -> vec3f {
    let sideways = unit_or(threat.offset - threat.path * dot(threat.offset, threat.path), right_of(threat.path));
    return me.settings.flee * urgency(threat) * unit_or(unit_or(threat.offset, sideways) + sideways, sideways);
}

// Once the predator has passed, those that it put to flight turn back toward its path and close the hole.
fn regroup(me: Boid, threat: Threat) -> vec3f {
    let behind = -dot(threat.offset, threat.path);
    let beside = limit_length(threat.offset + threat.path * behind, 1.0);
    let in_wake = saturate(2.0 * behind) * saturate(WAKE_RADII - length(threat.offset));
    let not_yet_returning = saturate(1.0 + dot(me.velocity, beside) / max(me.settings.cruise_speed, 1e-6));
    return -me.settings.regroup * me.memory.fear * in_wake * not_yet_returning * beside;
}

fn update(me: ptr<function, Boid>) {
    for (var slot = 0u; slot < params.predator_count; slot++) {
        if run_state.predators[slot].phase != AWAY && params.predators[slot].scare_radius > 1e-6 {
            let threat = threat_of(*me, slot);
            (*me).fleeing += flee(*me, threat) + regroup(*me, threat);
            (*me).urgency = max((*me).urgency, urgency(threat));
        }
    }
    if params.pointer.effect == SCARES {
        let threat = Threat(from_pointer((*me).position), vec3f());
        (*me).fleeing += flee(*me, threat);
        (*me).urgency = max((*me).urgency, urgency(threat));
    }
}

fn steer(me: Boid) -> vec3f {
    return me.fleeing;
}
