// Turns. Now and then a boid at the edge takes a new course. Its neighbors copy it after their reaction time, and
// theirs copy them, so the turn crosses the flock undamped. Where two turns meet, the newer goes on.

// Its bits in a tag, from the top: shown, 7 of freshness, and 7 of course. The greatest is the one to follow.
const TURN_BITS: u32 = 0xfffe0000u;
const TURN_SHOWN: u32 = 0x80000000u;
const FRESHEST_TURN: u32 = 127u;
const COURSES: u32 = 128u;
// A turn is passed on for this many times its duration, so that it reaches the far side of a long flock.
const TURN_LIVES: u32 = 4u;
// A boid this lopsided is at the edge.
const AT_EDGE: f32 = 0.5;
// How far a new course leans to the middle, for a boid at the rim of the world and against its own choice.
const HOMING: f32 = 6.0;

struct Turn {
    // Counts down from when the first boid turned.
    freshness: u32,
    course: u32,
    // Since its own turn began.
    steps: u32,
}

fn unpack_turn(tag: u32, steps: u32) -> Turn {
    return Turn(extractBits(tag, 24u, 7u), extractBits(tag, 17u, 7u), steps);
}

fn pack_turn(turn: Turn) -> u32 {
    let is_shown = kind.turn > 0.0 && turn.steps + 1u >= kind.turn_delay;
    return select(0u, TURN_SHOWN, is_shown) | (turn.freshness << 24u) | (turn.course << 17u);
}

fn starts_a_turn() -> bool {
    // By its last fifth, a turn has mostly faded.
    let is_free = me.turn.steps > kind.turn_steps - kind.turn_steps / 5u;
    return is_free && length(lopsidedness()) > AT_EDGE && own_lot() < kind.turn_chance;
}

fn new_course() -> u32 {
    let right = right_of(me.heading);
    let whim = kind.turn_angle * random_in_cube(own_lot()).x;
    return bounded_course(cross(up(), right) * cos(whim) + right * sin(whim));
}

fn bounded_course(choice: vec3f) -> u32 {
    let right = right_of(me.heading);
    let ahead = cross(up(), right);
    let wanted = choice - HOMING * f32(params.steer_edges) * level_share();
    // Bounded, because boids that follow a turn right round disagree on which way to go, and the flock tears.
    let angle = atan2(dot(wanted, right), dot(wanted, ahead));
    let bounded = select(-1.0, 1.0, angle >= 0.0) * clamp(abs(angle), 0.5 * kind.turn_angle, kind.turn_angle);
    return bearing_of(ahead * cos(bounded) + right * sin(bounded), COURSES);
}

fn heed_turns() {
    let other = unpack_turn(seen.turn, 0u);
    // Of two turns that are equally fresh, one has to win everywhere.
    let is_newer = other.freshness * COURSES + other.course > me.turn.freshness * COURSES + me.turn.course;
    if seen.turn >= TURN_SHOWN && other.freshness > 0u && is_newer {
        me.turn = other;
    } else if starts_a_turn() {
        me.turn = Turn(FRESHEST_TURN, new_course(), 0u);
    }
    me.turn.freshness = aged(me.turn.freshness, FRESHEST_TURN, TURN_LIVES * kind.turn_steps);
}

// From -1 for hard left to 1 for hard right, and less only within 30 degrees of the course.
fn need_to_turn(bearing: u32) -> f32 {
    let course = direction_of(bearing, COURSES);
    let aside = dot(course, right_of(me.heading));
    return select(clamp(2.0 * aside, -1.0, 1.0), select(-1.0, 1.0, aside >= 0.0), dot(course, me.heading) < 0.0);
}

fn turn() -> vec3f {
    if me.turn.steps >= kind.turn_steps || me.turn.steps + 1u < kind.turn_delay {
        return vec3f();
    }
    let fade = saturate(3.0 * (1.0 - f32(me.turn.steps) / f32(kind.turn_steps)));
    return kind.turn * need_to_turn(me.turn.course) * fade * right_of(me.heading);
}
