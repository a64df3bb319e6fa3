// The ordinary rules, which together are held to the boid's maximum force.

// Per second: how fast vertical speed is lost at weight 1.
const LEVEL_GAIN: f32 = 0.5;
// Per second: how fast speed out of the flock is lost at weight 1.
const SHELTER_GAIN: f32 = 40.0;

// Keeps a thinned flock even. With a fixed spacing it would curdle into clumps that heed only themselves.
fn widened_spacing(reach: f32) -> f32 {
    return max(kind.spacing, kind.spread * select(0.0, reach, reach < FAR));
}

fn separation() -> vec3f {
    return kind.separation * seen.push;
}

fn alignment() -> vec3f {
    return kind.alignment * (seen.velocity - seen.kin * me.velocity) / max(seen.kin, 1.0);
}

// Weak inside the flock, where the neighbors are all round, and strong at its edge.
fn cohesion() -> vec3f {
    return kind.cohesion * lopsidedness() * length(lopsidedness());
}

// Will not swim out of the flock. With nobody to lead, the only way left to go is round.
fn shelter() -> vec3f {
    return kind.shelter * SHELTER_GAIN * max(-dot(me.velocity, lopsidedness()), 0.0) * lopsidedness();
}

fn level() -> vec3f {
    return -kind.level * LEVEL_GAIN * me.velocity.y * UP;
}

fn cruise() -> vec3f {
    return kind.cruise * (kind.cruise_speed - length(me.velocity)) * me.heading;
}

// Blends from one random vector to the next, each boid at its own phase.
fn jitter() -> vec3f {
    let own = hash(me.id ^ params.seed);
    let steps = hunt.step + own % kind.jitter_steps;
    let period = steps / kind.jitter_steps;
    let blend = f32(steps - period * kind.jitter_steps) / f32(kind.jitter_steps);
    let whim = mix(random_in_cube(own + hash(period)), random_in_cube(own + hash(period + 1u)), blend);
    return kind.jitter * in_world(whim);
}

// It grows as steps get shorter, so any limit on it would tie it to the rate. So it is not an ordinary rule, and it
// turns a boid without changing its speed.
fn white_jitter() -> vec3f {
    // Alignment in whole steps would leave headings more spread than it does in smooth time, by this factor's inverse.
    let variance = max(1.0 - 0.5 * kind.alignment * min(seen.kin, 1.0) * params.dt, 0.5);
    let whim = kind.white_jitter * sqrt(variance) * in_world(random_in_cube(~own_lot()));
    let sideways = whim - me.heading * dot(whim, me.heading);
    let speed = length(me.velocity);
    let turns = length(sideways) * params.dt / (TAU * max(speed, 1e-6));
    let turned = me.heading * wave(turns + 0.25) + unit_or(sideways, vec3f()) * wave(turns);
    return (turned - me.heading) * speed / params.dt;
}
