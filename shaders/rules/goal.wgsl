// A boid seeks each of the scene's goals: a point, a point that moves along a path, a direction, or its own place in a
// shape.

//! group = "added"
//! order = 10
//! color = 0xffcd78
//! when = ["goal"]

import package::common::math::{limit_length, unit_or};
import package::flock::goal_shape::{GOAL_SHAPES, circle_of};
import package::flock::params::params;
import package::flock::run_state::run_state;
import package::flock::wrap::wrap;
import package::law::boid::Boid;

// A boid aims to close its distance from a goal in this many seconds.
const CATCHING_UP: f32 = 1.5;

// It takes up the velocity of a goal that moves as fast as it cruises in this many seconds.
const KEEPING_PACE: f32 = 0.4;
// In a shape, its ordinary rules keep this share of their force.
const FLOCKING_IN_A_SHAPE: f32 = 0.2;
// It takes up to this many times its `max_force` to keep to a shape. This share of that goes into circling.
const SHAPE_FORCE: f32 = 2.0;
const CIRCLING_SHARE: f32 = 0.65;
// On its way there, it plans to brake with this share.
const BRAKING_SHARE: f32 = 0.35;

struct Settings {
    goal: f32,
}

fn path_point(goal: u32, index: i32) -> vec3f {
    let points = i32(params.goals[goal].points);
    let looped = (index + points) % points;
    return params.goals[goal].path[select(clamp(index, 0, points - 1), looped, params.goals[goal].loops != 0u)].xyz;
}

// A goal's position, velocity and acceleration. It moves on a Catmull-Rom spline, and takes equally long from each
// point to the next.
fn goal_now(goal: u32) -> mat3x3f {
    let steps = params.goals[goal].steps;
    let loops = params.goals[goal].loops;
    let gone = max(run_state.step, params.goals[goal].start) - params.goals[goal].start + params.goals[goal].head_start;
    let legs = f32(params.goals[goal].points - 1u + loops);
    let along = legs * f32(select(min(gone, steps), gone % steps, loops != 0u)) / f32(steps);
    let leg = i32(along);
    let t = fract(along);
    let points = mat4x3f(
        path_point(goal, leg - 1), path_point(goal, leg), path_point(goal, leg + 1), path_point(goal, leg + 2),
    );
    let spline = points * mat4x4f(0.0, 1.0, 0.0, 0.0, -0.5, 0.0, 0.5, 0.0, 1.0, -2.5, 2.0, -0.5, -0.5, 1.5, -1.5, 0.5);
    let is_moving = run_state.step >= params.goals[goal].start && (loops != 0u || gone < steps);
    let pace = f32(is_moving) * legs / (f32(steps) * params.dt);
    let powers = mat3x4f(
        vec4f(1.0, t, t * t, t * t * t),
        pace * vec4f(0.0, 1.0, 2.0 * t, 3.0 * t * t),
        pace * pace * vec4f(0.0, 0.0, 2.0, 6.0 * t),
    );
    return spline * powers;
}

// From 0 to 1: how much a boid is bound to the goals that have a place, and to those of them that have a shape.
fn bonds(settings: Settings) -> vec2f {
    var weights = vec2f();
    for (var goal = 0u; goal < params.goal_count; goal++) {
        let has_place = all(params.goals[goal].direction == vec3f());
        weights += params.goals[goal].weight * vec2f(f32(has_place), f32(params.goals[goal].shape.width > 0.0));
    }
    return saturate(settings.goal * weights);
}

// A goal that has a place takes over from the rules that would choose the flock's course.
fn prepare(me: ptr<function, Boid>, settings: Settings) {
    let bond = bonds(settings);
    (*me).settings.turn *= 1.0 - bond.x;
    (*me).settings.height *= 1.0 - bond.x;
    (*me).settings.sink *= 1.0 - bond.x;
    if GOAL_SHAPES {
        (*me).settings.max_force *= mix(1.0, FLOCKING_IN_A_SHAPE, bond.y);
        (*me).settings.inertia *= 1.0 - bond.y;
    }
}

// Toward a velocity, at up to half of its force.
fn seeking(me: Boid, wanted: vec3f) -> vec3f {
    let change = (wanted - me.velocity) / max(me.settings.cruise_speed, 1e-6);
    return 0.5 * params.species[me.species].max_force * limit_length(change, 1.0);
}

// Toward a goal, and along with it. `now` is as `goal_now` gives it.
fn following(me: Boid, now: mat3x3f) -> vec3f {
    let wanted = now[1] + limit_length(wrap(now[0] - me.position) / CATCHING_UP, me.settings.cruise_speed);
    // Gusts would swing a flock about its path. Near a goal that stands still, it is left free to wheel.
    let pace = saturate(length(now[1]) / max(me.settings.cruise_speed, 1e-6));
    let along = now[2] + pace * (now[1] - me.velocity) / max(KEEPING_PACE, params.dt);
    return seeking(me, wanted) + limit_length(along, params.species[me.species].max_force);
}

// Toward its circle in a goal's shape, and round it.
fn filling(me: Boid, goal: u32, now: mat3x3f) -> vec3f {
    let force = max(min(SHAPE_FORCE * params.species[me.species].max_force, me.settings.max_acceleration), 1e-9);
    let slowest = 1.05 * me.settings.min_speed;
    let circle = circle_of(params.goals[goal].shape, me.id, max(slowest * slowest / (CIRCLING_SHARE * force), 1e-9));
    let speed = max(min(sqrt(CIRCLING_SHARE * force * circle.radius), me.settings.cruise_speed), slowest);

    let plane = mat2x3f(circle.first, circle.second);
    let from_center = wrap(me.position - now[0] - circle.center);
    let outward = unit_or(vec3f(from_center * plane, 0.0), vec3f(1.0, 0.0, 0.0)).xy;
    let to_circle = plane * outward * circle.radius - from_center;
    let distance = length(to_circle);
    // Per second. The quicker it circles, the quicker it must make good an error.
    let rate = min(1.0 + speed / circle.radius, 0.2 / params.dt);
    let closing = min(min(0.8 * rate * distance, sqrt(2.0 * BRAKING_SHARE * force * distance)), me.settings.max_speed);
    let nearness = saturate(1.5 - 0.5 * distance / circle.radius);
    let round = nearness * speed * (plane * vec2f(-outward.y, outward.x));
    let wanted = now[1] + round + unit_or(to_circle, vec3f()) * closing;
    let inward = -nearness * speed * speed / max(length(from_center), circle.radius) * (plane * outward);
    return limit_length(now[2] + inward + 2.5 * rate * (wanted - me.velocity), force);
}

fn steer(me: Boid, settings: Settings) -> vec3f {
    var pull = vec3f();
    for (var goal = 0u; goal < params.goal_count; goal++) {
        let weight = settings.goal * params.goals[goal].weight;
        if any(params.goals[goal].direction != vec3f()) {
            pull += weight * seeking(me, params.goals[goal].direction * me.settings.cruise_speed);
            continue;
        }
        let now = goal_now(goal);
        if GOAL_SHAPES && params.goals[goal].shape.width > 0.0 {
            pull += min(weight, 1.0) * filling(me, goal, now);
        } else {
            pull += weight * following(me, now);
        }
    }
    return pull;
}
