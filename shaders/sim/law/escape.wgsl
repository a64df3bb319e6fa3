// What a boid does about a hunter or an obstacle that is near.

// A hunter's wake reaches this many scare radii.
const WAKE_RADII: f32 = 4.0;
// A full fright wears off in this time.
const FRIGHT_SECONDS: f32 = 3.0;
// Behind an obstacle, the curvature of its way back in, relative to that of a circle at its berth.
const CLOSING_GAIN: f32 = 2.3;

// Where a boid is from a hunter, in scare radii.
struct Threat {
    offset: vec3f,
    path: vec3f,
}

fn threat_of(predator: u32) -> Threat {
    let hunter = hunt.hunters[predator];
    let offset = fold(me.position - hunter.position) / params.predators[predator].scare_radius;
    return Threat(offset, unit_or(hunter.velocity, vec3f()));
}

fn urgency(threat: Threat) -> f32 {
    return saturate(2.0 * (1.0 - length(threat.offset)));
}

// Halfway between straight away from the hunter and sideways out of its path.
fn flee(threat: Threat) -> vec3f {
    let sideways = unit_or(threat.offset - threat.path * dot(threat.offset, threat.path), right_of(threat.path));
    return kind.flee * urgency(threat) * unit_or(unit_or(threat.offset, sideways) + sideways, sideways);
}

// Once the hunter has passed, those that it put to flight turn back toward its path and close the hole.
fn regroup(threat: Threat) -> vec3f {
    let behind = -dot(threat.offset, threat.path);
    let beside = limit_length(threat.offset + threat.path * behind, 1.0);
    let in_wake = saturate(2.0 * behind) * saturate(WAKE_RADII - length(threat.offset));
    let not_yet_returning = saturate(1.0 + dot(me.velocity, beside) / max(kind.cruise_speed, 1e-6));
    return -kind.regroup * me.fright * in_wake * not_yet_returning * beside;
}

// At a surface it pushes off harder than the ordinary rules can push it in.
fn dodge() -> vec3f {
    let caution = Caution(kind.berth, kind.foresight, 2.0 * kind.max_force, CLOSING_GAIN);
    return kind.dodge * swerve(me.position, me.velocity, caution);
}

fn next_fright() -> f32 {
    let fright = saturate(max(me.fright - params.dt / FRIGHT_SECONDS, 2.0 * seen.urgency));
    return select(fright, max(fright, SMELLED_FRIGHT * seen.fear), FURTHER);
}
