// Moves any animal through one step: with the flow, and never into an obstacle.

import package::common::math::{flatten_if_2d, largest, right_of, unit_or, up};
import package::common::random::random_direction;
import package::flock::flow::flow_at;
import package::flock::params::{OPTIONAL_FEATURES, params};
import package::flock::solids::{SOLIDS, Touch, outside_solids, touch_solids};
import package::flock::wrap::{WRAP, wrap};

// The slope at which an animal leaves a surface that it has touched.
const REBOUND: f32 = 0.1;
// An animal that would hit a surface within this share of its step takes the whole step along the surface instead.
const SLIDES_WITHIN: f32 = 0.25;
// The most walls of a wrapped world that one step can cross.
const MOST_WALLS: u32 = 160u;

// A margin around an obstacle that is wider than the rounding error of a point `span` meters away. An animal is stopped
// two margins from the surface, and counts as inside within one.
fn margin_of(obstacle: vec4f, span: f32) -> f32 {
    return 1e-5 * obstacle.w + 1e-6 * (largest(abs(obstacle.xyz)) + span);
}

fn has_obstacles() -> bool {
    return SOLIDS || params.obstacle_count > 0u;
}

fn to_obstacle(obstacle: vec4f, position: vec3f) -> vec3f {
    return wrap(obstacle.xyz - position);
}

// Where a line passes a ball: how far along it is nearest, and the square of half its chord, which is negative for a
// miss.
fn chord(offset: vec3f, direction: vec3f, radius: f32) -> vec2f {
    let ahead = dot(offset, direction);
    let beside = length(offset - ahead * direction);
    return vec2f(ahead, (radius - beside) * (radius + beside));
}

// Moves a point that is inside balls along a straight line until it is outside all of them, and then out of any solids. A
// line leaves each ball only once, so this ends.
fn outside_obstacles(start: vec3f, seed: u32) -> vec3f {
    var position = start;
    var direction = vec3f();
    var has_moved = params.obstacle_count > 0u;
    for (var round = 0u; has_moved && round < params.obstacle_count + 32u; round++) {
        has_moved = false;
        for (var index = 0u; index < params.obstacle_count; index++) {
            let obstacle = params.obstacles[index];
            let offset = to_obstacle(obstacle, position);
            let margin = margin_of(obstacle, largest(abs(position)));
            if length(offset) < obstacle.w + margin {
                direction = unit_or(direction, unit_or(-offset, random_direction(seed)));
                let passing = chord(offset, direction, obstacle.w + 2.0 * margin + 2e-6 * obstacle.w);
                position = wrap(position + direction * (passing.x + sqrt(max(passing.y, 0.0))));
                has_moved = true;
            }
        }
        // In a wrapped world obstacles could cover the whole line, so there it is bent a little each time.
        direction += f32(WRAP) * 0.3 * random_direction(seed + round) * length(direction);
    }
    return outside_solids(position, seed);
}

// Where a line first touches an obstacle. If it touches none within `reach`, the distance is `reach` and the normal 0.
fn first_touch(start: vec3f, direction: vec3f, reach: f32) -> Touch {
    var touch = Touch(reach, vec3f());
    for (var index = 0u; index < params.obstacle_count; index++) {
        let obstacle = params.obstacles[index];
        var offset = to_obstacle(obstacle, start);
        let radius = obstacle.w + 2.0 * margin_of(obstacle, largest(abs(start)) + length(offset) + reach);
        if length(offset) > radius + reach {
            continue;
        }
        // In a wrapped world, the line goes from the box about one copy of the obstacle into the next.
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
    return touch_solids(start, direction, touch);
}

// Along a surface and a little off it, at the same speed.
fn glancing(velocity: vec3f, normal: vec3f) -> vec3f {
    let speed = length(velocity);
    let along = velocity - normal * dot(velocity, normal);
    // Head-on, what is left is only rounding.
    let way = select(right_of(normal), unit_or(along, normal), length(along) > 1e-3 * speed);
    return select(velocity, flatten_if_2d(normalize(way + REBOUND * normal)) * speed, dot(velocity, normal) < 0.0);
}

struct Arrival {
    position: vec3f,
    velocity: vec3f,
}

// One step. It is always one straight line, which ends at the first surface that it meets.
fn travel(start: vec3f, velocity: vec3f, seed: u32) -> Arrival {
    var arrival = Arrival(wrap(start + velocity * params.dt), velocity);
    if !has_obstacles() {
        return arrival;
    }
    let freed = flatten_if_2d(outside_obstacles(start, seed));
    if any(freed != start) {
        return Arrival(freed, glancing(velocity, unit_or(wrap(freed - start), up())));
    }
    let reach = length(velocity) * params.dt;
    var tries = 3u;
    while tries > 0u {
        let direction = unit_or(arrival.velocity, vec3f());
        let touch = first_touch(start, direction, reach);
        arrival.position = wrap(start + direction * touch.distance);
        if touch.distance < reach {
            arrival.velocity = glancing(arrival.velocity, touch.normal);
        }
        tries = select(0u, tries - 1u, touch.distance < SLIDES_WITHIN * reach);
    }
    return arrival;
}

// `travel` in a flow. The velocity is its own, through the water or the air.
fn travel_with_flow(start: vec3f, velocity: vec3f, carry: f32, step: u32, seed: u32) -> Arrival {
    if !OPTIONAL_FEATURES {
        return travel(start, velocity, seed);
    }
    // From the middle of the step, or a vortex would fling it outward.
    let flow = carry * flow_at(start + 0.5 * params.dt * (velocity + carry * flow_at(start, step)), step);
    let carried = velocity + flow;
    let arrival = travel(start, carried, seed);
    let glanced = unit_or(arrival.velocity, vec3f()) * length(velocity);
    return Arrival(arrival.position, select(glanced, velocity, all(arrival.velocity == carried)));
}
