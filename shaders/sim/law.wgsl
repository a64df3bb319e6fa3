// The law that every boid follows. The search calls `see` and `avoid`; `steer` turns what was seen into an
// acceleration. Each rule is one function under law/, in meters a second squared.
// The kernel that includes it defines
//   fn noted(rule: u32, acceleration: vec3f) -> vec3f   which returns the acceleration, and may keep it to be shown
//   fn note_neighbor(index: u32)

// The rules as the viewer shows them.
const SEPARATION: u32 = 0u;
const ALIGNMENT: u32 = 1u;
const COHESION: u32 = 2u;
const SHELTER: u32 = 3u;
const LEVEL: u32 = 4u;
const CRUISE: u32 = 5u;
const JITTER: u32 = 6u;
const EDGES: u32 = 7u;
const TURN: u32 = 8u;
const FLEE: u32 = 9u;
const ALARM: u32 = 10u;
const DODGE: u32 = 11u;
const LURE: u32 = 12u;
const GOAL: u32 = 13u;
const FLOW: u32 = 14u;
const SMELL: u32 = 15u;
const LEAD: u32 = 16u;
const SHUN: u32 = 17u;

// Radians. Short of a right angle, where the tangent has no end.
const STEEPEST_BANK: f32 = 1.5;

struct Boid {
    position: vec3f,
    id: u32,
    velocity: vec3f,
    species: u32,
    heading: vec3f,
    bank: f32,
    fright: f32,
    turn: Turn,
    alarm: Alarm,
    life: Life,
    band: Band,
}

struct Seen {
    neighbors: u32,
    push: vec3f,
    // Of the most pressing hunter.
    urgency: f32,
    // From the pheromone.
    fear: f32,
    // The greatest of its neighbors' lead bits, and of the names of the bands that it could join.
    lead: u32,
    band: u32,
    // The sum of the ways to those of other bands.
    strangers: vec3f,
    // The greatest of the neighbors' alarm bits, and the sum of the offsets to those that show one.
    alarm: u32,
    alarmed_offset: vec3f,
    // The rest is of the neighbors of its own species: the greatest of their turn bits, and sums.
    turn: u32,
    kin: f32,
    velocity: vec3f,
    offset: vec3f,
    distance: f32,
}

var<private> me: Boid;
var<private> kind: Species;
var<private> seen: Seen;

// Makes a boid of the sorted state the one that steers, and finds its neighbors. Returns the search's hint.
fn look_round(index: u32) -> f32 {
    let place = place_at(index);
    let motion = motion_at(index);
    let memory = memory_at(index);
    let species = motion.tag & SPECIES_MASK;
    // A boid at rest sets off in a direction of its own.
    let heading = unit_or(motion.velocity, random_direction(hash(place.id) ^ params.seed));
    let turn = unpack_turn(motion.tag, min(memory.since_turn + 1u, LONG_AGO));
    let alarm = unpack_alarm(motion.tag, min(memory.since_alarm + 1u, LONG_AGO));
    let bank = pose_at(index).bank;
    me = Boid(place.position, place.id, motion.velocity, species, heading, bank, memory.fright, turn, alarm, Life(), Band());
    kind = params.species[species];
    kind.spacing = widened_spacing(memory.reach);
    if FURTHER {
        recall_extras(index);
    }
    return search(index, me.position, me.velocity, species, memory.reach);
}

fn see(index: u32, offset: vec3f, distance: f32) {
    note_neighbor(index);
    let other = motion_at(index);
    var is_kin = (other.tag & SPECIES_MASK) == me.species;
    if FURTHER && is_kin {
        is_kin = see_extras(index, offset, distance);
    }
    let kin = f32(is_kin);
    seen.neighbors++;
    seen.alarm = max(seen.alarm, other.tag & ALARM_BITS);
    seen.alarmed_offset += f32((other.tag & ALARM_SHOWN) != 0u) * offset;
    seen.turn = max(seen.turn, select(0u, other.tag & TURN_BITS, is_kin));
    seen.kin += kin;
    seen.velocity += kin * other.velocity;
    seen.offset += kin * offset;
    seen.distance += kin * distance;
}

fn avoid(index: u32, offset: vec3f, distance: f32) {
    var toward = offset * (1.0 / max(distance, 1e-18));
    if distance < 1e-18 {
        // Two boids at one point agree on a line, and part along it.
        let other = place_at(index).id;
        let line = random_direction(hash(min(me.id, other) ^ params.seed) + max(me.id, other));
        toward = select(-line, line, me.id < other);
    }
    let ahead = dot(toward, me.heading);
    let closeness = max(1.0 - distance * (1.0 - kind.headway * ahead * ahead) * (1.0 / kind.spacing), 0.0);
    seen.push -= toward * closeness * closeness;
}

// Toward its neighbors: of length 0 when they are all round, and 1 when they all lie one way.
fn lopsidedness() -> vec3f {
    return seen.offset / max(seen.distance, 1e-18);
}

// A random number for this boid and step.
fn own_lot() -> u32 {
    return hash(hash(me.id ^ params.seed) ^ hash(~hunt.step));
}

fn steer() -> vec3f {
    let has_precedence = FURTHER && kind.has_precedence != 0u;
    var acceleration = vec3f();
    if !has_precedence {
        acceleration = by_sum();
    }
    if FURTHER {
        acceleration += further_rules();
    }
    if kind.white_jitter > 0.0 {
        acceleration += noted(JITTER, white_jitter());
    }
    if params.steer_edges != 0u {
        acceleration += noted(EDGES, home() + edge() + height());
    }
    if kind.turn > 0.0 {
        heed_turns();
        acceleration += noted(TURN, turn());
    } else {
        // Or a turn caught halfway across the flock would go on when the weight came back.
        me.turn.freshness = 0u;
    }
    var escape = vec3f();
    for (var predator = 0u; predator < params.predator_count; predator++) {
        if hunt.hunters[predator].phase != AWAY && params.predators[predator].scare_radius > 1e-6 {
            let threat = threat_of(predator);
            escape += noted(FLEE, flee(threat) + regroup(threat));
            seen.urgency = max(seen.urgency, urgency(threat));
        }
    }
    if params.pointer.effect == SCARES {
        let threat = Threat(from_pointer(), vec3f());
        escape += noted(FLEE, flee(threat));
        seen.urgency = max(seen.urgency, urgency(threat));
    } else if params.pointer.effect == ATTRACTS {
        acceleration += noted(LURE, lure());
    }
    if kind.alarm_burst + kind.alarm_swerve > 0.0 {
        heed_alarms(escape);
        escape += noted(ALARM, (1.0 - seen.urgency) * startle());
    }
    if params.obstacle_count > 0u {
        escape += noted(DODGE, dodge());
    }
    if has_precedence {
        acceleration += by_precedence(kind.max_force - length(escape));
    }
    // In flight, only an obstacle may outdo fleeing, not even the edge of the world.
    let yielded = limit_length(acceleration, kind.max_force);
    return by_banking(escape + mix(acceleration, yielded, select(0.0, seen.urgency, kind.flee > 0.0)));
}

// To be pushed sideways it must first roll, which takes time and tilts its lift away from its weight.
fn by_banking(wanted: vec3f) -> vec3f {
    if kind.inertia + kind.sink == 0.0 {
        return wanted;
    }
    let right = right_of(me.heading);
    let bank = clamp(me.bank, -STEEPEST_BANK, STEEPEST_BANK);
    let lag = kind.inertia * (GRAVITY * tan(bank) - dot(wanted, right));
    return wanted + lag * right - kind.sink * GRAVITY * (1.0 - cos(bank)) * UP;
}

fn next_velocity(acceleration: vec3f) -> vec3f {
    // Bounded first, so that its square is finite however wild the settings.
    let velocity = clamp(in_world(me.velocity + acceleration * params.dt), vec3f(-1e18), vec3f(1e18));
    let speed = length(velocity);
    let allowed = clamp(speed, kind.min_speed, kind.max_speed);
    return select(in_world(unit_or(velocity, me.heading) * allowed), velocity, allowed == speed);
}
