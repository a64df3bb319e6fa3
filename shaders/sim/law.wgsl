// The law that every boid follows. The search calls `see` and `avoid`; `steer` turns what was seen into an
// acceleration. Each rule is one function, in meters a second squared.

// Per second: how fast vertical speed is lost at weight 1.
const LEVEL_GAIN: f32 = 0.5;
// The edge rules begin this share of the way from the middle of the world to its edge.
const MARGIN: f32 = 0.55;
// These three are in speed squared over the world's half-size, so they suit any animal on any stage.
const HOME_GAIN: f32 = 10.0;
const EDGE_GAIN: f32 = 18.0;
const HEIGHT_GAIN: f32 = 8.0;
// The preferred height's rise and fall, as a share of the world's half-height.
const HEIGHT_SWING: f32 = 0.2;
// A hunter's wake reaches this many scare radii.
const WAKE_RADII: f32 = 4.0;
// A full fright wears off in this time.
const FRIGHT_SECONDS: f32 = 3.0;

struct Boid {
    position: vec3f,
    id: u32,
    velocity: vec3f,
    species: u32,
    fright: f32,
}

struct Seen {
    neighbors: u32,
    push: vec3f,
    // Of the most pressing hunter.
    urgency: f32,
    // Sums over the neighbors of its own species.
    kin: f32,
    velocity: vec3f,
    offset: vec3f,
    distance: f32,
}

var<private> me: Boid;
var<private> kind: Species;
var<private> seen: Seen;

fn see(index: u32, offset: vec3f, distance: f32) {
    let other = motions[index];
    let kin = f32((other.tag & SPECIES_MASK) == me.species);
    seen.neighbors++;
    seen.kin += kin;
    seen.velocity += kin * other.velocity;
    seen.offset += kin * offset;
    seen.distance += kin * distance;
}

fn avoid(index: u32, offset: vec3f, distance: f32) {
    var toward = offset / max(distance, 1e-18);
    if distance < 1e-18 {
        // Two boids at one point agree on a line, and part along it.
        let other = places[index].id;
        let line = random_direction(hash(min(me.id, other) ^ params.seed) + max(me.id, other));
        toward = select(-line, line, me.id < other);
    }
    let closeness = max(1.0 - distance / kind.spacing, 0.0);
    seen.push -= toward * closeness * closeness;
}

fn separation() -> vec3f {
    return kind.separation * seen.push;
}

fn alignment() -> vec3f {
    return kind.alignment * (seen.velocity - seen.kin * me.velocity) / max(seen.kin, 1.0);
}

// Weak inside the flock, where the neighbors are all round, and strong at its edge.
fn cohesion() -> vec3f {
    let lopsidedness = seen.offset / max(seen.distance, 1e-18);
    return kind.cohesion * lopsidedness * length(lopsidedness);
}

fn level() -> vec3f {
    return -kind.level * LEVEL_GAIN * me.velocity.y * UP;
}

// A boid at rest sets off in a direction of its own.
fn heading() -> vec3f {
    return unit_or(me.velocity, random_direction(hash(me.id) ^ params.seed));
}

fn cruise() -> vec3f {
    return kind.cruise * (kind.cruise_speed - length(me.velocity)) * heading();
}

// Blends from one random vector to the next, each boid at its own phase.
fn jitter() -> vec3f {
    let own = hash(me.id ^ params.seed);
    let steps = hunt.step + own % kind.jitter_steps;
    let period = steps / kind.jitter_steps;
    let blend = f32(steps - period * kind.jitter_steps) / f32(kind.jitter_steps);
    return kind.jitter * mix(random_in_cube(own + hash(period)), random_in_cube(own + hash(period + 1u)), blend);
}

// The position as a share of the world's half-size, and the same with no height.
fn share_of_world() -> vec3f {
    return me.position / (0.5 * params.world_size);
}

fn level_share() -> vec3f {
    return share_of_world() * vec3f(1.0, 0.0, 1.0);
}

fn level_half_size() -> f32 {
    return 0.5 * min(params.world_size.x, params.world_size.z);
}

fn home() -> vec3f {
    let gain = kind.home * HOME_GAIN * kind.cruise_speed * kind.cruise_speed / level_half_size();
    return -gain * limit_length(level_share() / MARGIN, 1.0);
}

// Grows with the square of the speed, as the room needed to turn does.
fn edge() -> vec3f {
    let share = share_of_world();
    let speed_square = max(dot(me.velocity, me.velocity), kind.cruise_speed * kind.cruise_speed);
    let past = clamp((vec2f(length(level_share()), abs(share.y)) - MARGIN) / (1.0 - MARGIN), vec2f(), vec2f(4.0));
    let inward = -unit_or(level_share(), vec3f()) * past.x / level_half_size()
        - sign(share.y) * UP * past.y / params.world_size.y;
    // Braking alone would never turn a boid that meets the edge head-on at its least speed.
    let forward = heading();
    let against = min(dot(inward, forward), 0.0);
    let aside = unit_or(inward - forward * dot(inward, forward), right_of(forward));
    return EDGE_GAIN * speed_square * (inward - 0.5 * against * aside);
}

// The preferred height is the mean of two slow waves that cross the world, like rising air.
fn height() -> vec3f {
    let share = share_of_world();
    let periods = vec2u(kind.height_steps, kind.height_steps * 8u / 5u);
    let phases = vec2f(vec2u(hunt.step) % periods) / vec2f(periods);
    let preferred = HEIGHT_SWING * 0.5 * (wave(share.x + phases.x) + wave(share.z / 0.7 + phases.y));
    let gain = kind.height * HEIGHT_GAIN * kind.cruise_speed * kind.cruise_speed / (0.5 * params.world_size.y);
    return gain * clamp(preferred - share.y, -1.0, 1.0) * UP;
}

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

fn steer() -> vec3f {
    let ordinary = separation() + alignment() + cohesion() + level() + cruise() + jitter();
    var acceleration = limit_length(ordinary, kind.max_force);
    if params.steer_edges != 0u {
        acceleration += home() + edge() + height();
    }
    var escape = vec3f();
    for (var predator = 0u; predator < params.predator_count; predator++) {
        if hunt.hunters[predator].phase != AWAY && params.predators[predator].scare_radius > 1e-6 {
            let threat = threat_of(predator);
            escape += flee(threat) + regroup(threat);
            seen.urgency = max(seen.urgency, urgency(threat));
        }
    }
    // In flight, nothing else may outdo fleeing, not even the edge of the world.
    let yielded = limit_length(acceleration, kind.max_force);
    return escape + mix(acceleration, yielded, select(0.0, seen.urgency, kind.flee > 0.0));
}

fn next_fright() -> f32 {
    return saturate(max(me.fright - params.dt / FRIGHT_SECONDS, 2.0 * seen.urgency));
}

fn next_velocity(acceleration: vec3f) -> vec3f {
    // Bounded first, so that its square is finite however wild the settings.
    let velocity = clamp(me.velocity + acceleration * params.dt, vec3f(-1e18), vec3f(1e18));
    let speed = length(velocity);
    let allowed = clamp(speed, kind.min_speed, kind.max_speed);
    return select(unit_or(velocity, heading()) * allowed, velocity, allowed == speed);
}
