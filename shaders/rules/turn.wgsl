// Turns. Now and then a boid at the edge takes a new course. Its flockmates copy it after their reaction time, and
// theirs copy them, so the turn crosses the flock undamped. Where two turns meet, the newer goes on.

//! group = "added"
//! order = 80
//! color = 0x0072b2

import package::common::math::{FLAT, limit_length, right_of, up};
import package::common::random::random_in_cube;
import package::flock::boid::LONG_AGO;
import package::flock::params::params;
import package::law::boid::{Boid, Neighbor, Neighborhood, lopsidedness, random_for_step};
import package::law::course::{COURSES, bounded_course, need_to_turn};
import package::law::signal::aged;
import package::law::world::share_of_world;

// A turn's bits in `Motion.tag`, from the top: 1 for whether others can see it yet, 5 of freshness, 7 of course, and
// 3 of slope. So among several tags, the greatest has the turn to follow.
const TURN_BITS: u32 = 0xffff0000u;
const TURN_SHOWN: u32 = 0x80000000u;
const FRESHEST_TURN: u32 = 31u;
// A slope is stored as one of seven steps, from the steepest dive at 0 to the steepest climb.
const LEVEL_SLOPE: f32 = 3.0;
// The sine of the climb, for each step above level.
const SLOPE_STEP: f32 = 0.2;
// A turn is passed on for this many times its duration, so that it reaches the far side of a long flock.
const PASSING_ON_FACTOR: u32 = 4u;
// A boid this lopsided is at the edge.
const AT_EDGE: f32 = 0.5;

struct Settings {
    height_swing: f32,
}

struct Turn {
    // Counts down from when the first boid turned.
    freshness: u32,
    course: u32,
    slope: u32,
    // Steps since this boid began it.
    steps: u32,
}

struct Sum {
    // The greatest of its flockmates' turn bits.
    tag: u32,
}

fn unpack_turn(tag: u32, steps: u32) -> Turn {
    return Turn(extractBits(tag, 26u, 5u), extractBits(tag, 19u, 7u), extractBits(tag, 16u, 3u), steps);
}

fn pack_turn(me: Boid, turn: Turn) -> u32 {
    let is_shown = me.settings.turn > 0.0 && turn.steps + 1u >= me.settings.turn_delay;
    return select(0u, TURN_SHOWN, is_shown) | (turn.freshness << 26u) | (turn.course << 19u) | (turn.slope << 16u);
}

// The newer of two turns has the higher rank. Of two that are equally fresh, the same one has to win everywhere.
fn rank_of(turn: Turn) -> u32 {
    return (turn.freshness * COURSES + turn.course) * 8u + turn.slope;
}

fn see(other: Neighbor, sum: Sum) -> Sum {
    return Sum(max(sum.tag, select(0u, other.tag & TURN_BITS, other.is_flockmate)));
}

fn starts_a_turn(me: Boid, neighborhood: Neighborhood, turn: Turn) -> bool {
    // By its last fifth, a turn has mostly faded.
    let is_free = turn.steps > me.settings.turn_steps - me.settings.turn_steps / 5u;
    return is_free && length(lopsidedness(neighborhood)) > AT_EDGE && random_for_step(me) < me.settings.turn_chance;
}

fn new_course(me: Boid) -> u32 {
    let right = right_of(me.heading);
    let angle = me.settings.turn_angle * random_in_cube(random_for_step(me)).x;
    return bounded_course(me, cross(up(), right) * cos(angle) + right * sin(angle));
}

// The slope that would bring it, within the turn, to a height that it picks at random.
fn new_slope(me: Boid, settings: Settings) -> u32 {
    let rise = settings.height_swing * random_in_cube(random_for_step(me)).y - share_of_world(me.position).y;
    let run = me.settings.cruise_speed * f32(me.settings.turn_steps) * params.dt;
    let sine = rise * 0.5 * params.world_size.y / max(run, 1e-9);
    return u32(round(clamp(sine / SLOPE_STEP, -LEVEL_SLOPE, LEVEL_SLOPE)) + LEVEL_SLOPE);
}

fn next_turn(me: Boid, neighborhood: Neighborhood, sum: Sum, settings: Settings) -> Turn {
    var turn = unpack_turn(me.tag, min(me.memory.since_turn + 1u, LONG_AGO));
    if me.settings.turn <= 0.0 {
        // Otherwise a turn that was halfway across the flock would go on when the weight was raised again.
        turn.freshness = 0u;
        return turn;
    }
    let other = unpack_turn(sum.tag, 0u);
    if sum.tag >= TURN_SHOWN && other.freshness > 0u && rank_of(other) > rank_of(turn) {
        turn = other;
    } else if starts_a_turn(me, neighborhood, turn) {
        turn = Turn(FRESHEST_TURN, new_course(me), new_slope(me, settings), 0u);
    }
    turn.freshness = aged(turn.freshness, FRESHEST_TURN, PASSING_ON_FACTOR * me.settings.turn_steps);
    return turn;
}

fn update(me: ptr<function, Boid>, neighborhood: Neighborhood, sum: Sum, settings: Settings) {
    let turn = next_turn(*me, neighborhood, sum, settings);
    (*me).tag = ((*me).tag & ~TURN_BITS) | pack_turn(*me, turn);
    (*me).memory.since_turn = turn.steps;
}

fn is_on(me: Boid) -> bool {
    return me.settings.turn > 0.0;
}

// From -1 to dive hard to 1 to climb hard. Only a 3D world with steer edges has heights to aim for.
fn need_to_climb(me: Boid, turn: Turn) -> f32 {
    let need = clamp(2.0 * ((f32(turn.slope) - LEVEL_SLOPE) * SLOPE_STEP - me.heading.y), -1.0, 1.0);
    return select(f32(params.steer_edges) * need, 0.0, FLAT);
}

fn steer(me: Boid) -> vec3f {
    let turn = unpack_turn(me.tag, me.memory.since_turn);
    if turn.steps >= me.settings.turn_steps || turn.steps + 1u < me.settings.turn_delay {
        return vec3f();
    }
    let fade = saturate(3.0 * (1.0 - f32(turn.steps) / f32(me.settings.turn_steps)));
    let heading = me.heading;
    let right = right_of(heading);
    let need = need_to_turn(me, turn.course) * right + need_to_climb(me, turn) * cross(right, heading);
    return me.settings.turn * fade * limit_length(need, 1.0);
}
