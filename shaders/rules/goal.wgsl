// A boid seeks each of the scene's goals: a point, a point that moves along a path, or a direction.

//! group = "added"
//! order = 10
//! color = 0xffcd78
//! when = ["goal"]

import package::common::math::limit_length;
import package::flock::params::params;
import package::flock::run_state::run_state;
import package::flock::wrap::wrap;
import package::law::boid::Boid;

// A boid aims to close its distance from a goal in this many seconds.
const CATCHING_UP: f32 = 1.5;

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

// Toward a velocity, at up to half of its force.
fn seeking(me: Boid, wanted: vec3f) -> vec3f {
    let change = (wanted - me.velocity) / max(me.settings.cruise_speed, 1e-6);
    return 0.5 * me.settings.max_force * limit_length(change, 1.0);
}

fn steer(me: Boid, settings: Settings) -> vec3f {
    var pull = vec3f();
    for (var goal = 0u; goal < params.goal_count; goal++) {
        var wanted = params.goals[goal].direction * me.settings.cruise_speed;
        if all(params.goals[goal].direction == vec3f()) {
            let now = goal_now(goal);
            wanted = now[1] + limit_length(wrap(now[0] - me.position) / CATCHING_UP, me.settings.cruise_speed);
            pull += limit_length(now[2], 0.5 * me.settings.max_force);
        }
        pull += seeking(me, wanted);
    }
    return settings.goal * pull;
}
