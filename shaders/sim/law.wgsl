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

struct Boid {
    position: vec3f,
    id: u32,
    velocity: vec3f,
    species: u32,
}

struct Seen {
    neighbors: u32,
    push: vec3f,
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

// Halfway between straight away from the hunter and sideways out of its path.
fn flee(hunter: Hunter, scare_radius: f32) -> vec3f {
    let offset = fold(me.position - hunter.position);
    let distance = length(offset);
    if hunter.phase == AWAY || distance >= scare_radius {
        return vec3f();
    }
    let path = unit_or(hunter.velocity, vec3f());
    let sideways = unit_or(offset - path * dot(offset, path), right_of(path));
    let direction = unit_or(unit_or(offset, sideways) + sideways, sideways);
    return kind.flee * min(1.0, 2.0 * (1.0 - distance / scare_radius)) * direction;
}

fn steer() -> vec3f {
    let ordinary = separation() + alignment() + cohesion() + level() + cruise() + jitter();
    var acceleration = limit_length(ordinary, kind.max_force);
    if params.steer_edges != 0u {
        acceleration += home() + edge() + height();
    }
    for (var predator = 0u; predator < params.predator_count; predator++) {
        acceleration += flee(hunt.hunters[predator], params.predators[predator].scare_radius);
    }
    return acceleration;
}

fn next_velocity(acceleration: vec3f) -> vec3f {
    // Bounded first, so that its square is finite however wild the settings.
    let velocity = clamp(me.velocity + acceleration * params.dt, vec3f(-1e18), vec3f(1e18));
    let speed = length(velocity);
    let allowed = clamp(speed, kind.min_speed, kind.max_speed);
    return select(unit_or(velocity, heading()) * allowed, velocity, allowed == speed);
}
