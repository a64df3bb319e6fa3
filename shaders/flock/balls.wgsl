// The obstacles that are plain balls, each a center and a radius. They alone can be in a wrapped world.

import package::common::math::{largest, unit_or};
import package::common::random::random_direction;
import package::flock::nearby::{Nearby, ball_among, obstacles_within};
import package::flock::params::params;
import package::flock::solids::Touch;
import package::flock::wrap::{WRAP, wrap};

// The most walls of a wrapped world that one step can cross.
const MOST_WALLS: u32 = 160u;

// A margin around a ball that is wider than the rounding error of a point `span` meters away. An animal is stopped
// two margins from the surface, and counts as inside within one.
fn margin_of(ball: vec4f, span: f32) -> f32 {
    return 1e-5 * ball.w + 1e-6 * (largest(abs(ball.xyz)) + span);
}

fn to_ball(ball: vec4f, position: vec3f) -> vec3f {
    return wrap(ball.xyz - position);
}

// Where a line passes a ball: how far along it is nearest, and the square of half its chord, which is negative for a
// miss.
fn chord(offset: vec3f, direction: vec3f, radius: f32) -> vec2f {
    let ahead = dot(offset, direction);
    let beside = length(offset - ahead * direction);
    return vec2f(ahead, (radius - beside) * (radius + beside));
}

// Moves a point that is inside balls along a straight line until it is outside all of them. A line leaves each ball
// only once, so this ends.
fn outside_balls(start: vec3f, seed: u32) -> vec3f {
    var position = start;
    var direction = vec3f();
    var has_moved = params.ball_count > 0u;
    for (var round = 0u; has_moved && round < params.ball_count + 32u; round++) {
        has_moved = false;
        let nearby = obstacles_within(position, 0.0);
        for (var index = 0u; index < nearby.balls; index++) {
            let ball = ball_among(nearby, index);
            let offset = to_ball(ball, position);
            let margin = margin_of(ball, largest(abs(position)));
            if length(offset) < ball.w + margin {
                direction = unit_or(direction, unit_or(-offset, random_direction(seed)));
                let passing = chord(offset, direction, ball.w + 2.0 * margin + 2e-6 * ball.w);
                position = wrap(position + direction * (passing.x + sqrt(max(passing.y, 0.0))));
                has_moved = true;
            }
        }
        // In a wrapped world balls could cover the whole line, so there it is bent a little each time.
        direction += f32(WRAP) * 0.3 * random_direction(seed + round) * length(direction);
    }
    return position;
}

// Where a line first touches one of some balls. If it touches none within `reach`, the distance is `reach` and the normal 0.
fn touch_balls(nearby: Nearby, start: vec3f, direction: vec3f, reach: f32) -> Touch {
    var touch = Touch(reach, vec3f());
    for (var index = 0u; index < nearby.balls; index++) {
        let ball = ball_among(nearby, index);
        var offset = to_ball(ball, start);
        let radius = ball.w + 2.0 * margin_of(ball, largest(abs(start)) + length(offset) + reach);
        if length(offset) > radius + reach {
            continue;
        }
        // In a wrapped world, the line goes from the box about one copy of the ball into the next.
        var gone = 0.0;
        for (var walls = 0u; walls < select(1u, MOST_WALLS, WRAP) && gone < touch.distance; walls++) {
            let passing = chord(offset, direction, radius);
            let distance = max(passing.x - sqrt(max(passing.y, 0.0)), 0.0);
            if passing.x > 0.0 && passing.y > 0.0 && gone + distance < touch.distance {
                touch = Touch(gone + distance, unit_or(distance * direction - offset, -direction));
            }
            let ways = select(vec3f(-1.0), vec3f(1.0), direction >= vec3f());
            let exits = (0.5 * params.world_size + ways * offset) / max(abs(direction), vec3f(1e-20));
            let exit = -largest(-exits);
            offset += select(vec3f(), ways * params.world_size, exits == vec3f(exit)) - exit * direction;
            gone += exit;
        }
    }
    return touch;
}
