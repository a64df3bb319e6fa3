// Goals: a point, a point that moves along a path, or a direction.

// Seconds in which it means to make up its distance from a goal.
const CATCHING_UP: f32 = 1.5;

fn path_point(goal: u32, index: i32) -> vec3f {
    let points = i32(params.goals[goal].points);
    let looped = (index + points) % points;
    return params.goals[goal].path[select(clamp(index, 0, points - 1), looped, params.goals[goal].loops != 0u)].xyz;
}

// Its place, velocity and acceleration, on a Catmull-Rom spline that takes equally long from each point to the next.
fn goal_now(goal: u32) -> mat3x3f {
    let steps = params.goals[goal].steps;
    let loops = params.goals[goal].loops;
    let gone = max(hunt.step, params.goals[goal].start) - params.goals[goal].start + params.goals[goal].head_start;
    let legs = f32(params.goals[goal].points - 1u + loops);
    let along = legs * f32(select(min(gone, steps), gone % steps, loops != 0u)) / f32(steps);
    let leg = i32(along);
    let t = fract(along);
    let points = mat4x3f(path_point(goal, leg - 1), path_point(goal, leg), path_point(goal, leg + 1), path_point(goal, leg + 2));
    let spline = points * mat4x4f(0.0, 1.0, 0.0, 0.0, -0.5, 0.0, 0.5, 0.0, 1.0, -2.5, 2.0, -0.5, -0.5, 1.5, -1.5, 0.5);
    let is_moving = hunt.step >= params.goals[goal].start && (loops != 0u || gone < steps);
    let pace = f32(is_moving) * legs / (f32(steps) * params.dt);
    let powers = mat3x4f(vec4f(1.0, t, t * t, t * t * t), pace * vec4f(0.0, 1.0, 2.0 * t, 3.0 * t * t), pace * pace * vec4f(0.0, 0.0, 2.0, 6.0 * t));
    return spline * powers;
}

// Toward a velocity, at up to half of its force.
fn seeking(wanted: vec3f) -> vec3f {
    return 0.5 * kind.max_force * limit_length((wanted - me.velocity) / max(kind.cruise_speed, 1e-6), 1.0);
}

fn goal() -> vec3f {
    var pull = vec3f();
    for (var goal = 0u; goal < params.goal_count; goal++) {
        var wanted = params.goals[goal].direction * kind.cruise_speed;
        if all(params.goals[goal].direction == vec3f()) {
            let now = goal_now(goal);
            wanted = now[1] + limit_length(fold(now[0] - me.position) / CATCHING_UP, kind.cruise_speed);
            pull += limit_length(now[2], 0.5 * kind.max_force);
        }
        pull += seeking(wanted);
    }
    return kind.goal * pull;
}
