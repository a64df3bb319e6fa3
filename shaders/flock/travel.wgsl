// Moves an animal that swims or flies through one step: with the flow, and never into an obstacle or the ground.

import package::common::math::{flatten_if_2d, largest, level_part, right_of, unit_or, up};
import package::common::random::random_direction;
import package::flock::balls::{outside_balls, touch_balls};
import package::flock::boid::{RESTING_SPEED, is_resting};
import package::flock::flow::flow_at;
import package::flock::ground::{GROUND, ground_height, ground_margin, touch_ground};
import package::flock::nearby::{Nearby, SOLIDS, obstacles_within};
import package::flock::params::{LANDING, Legs, OPTIONAL_FEATURES, params};
import package::flock::solids::{Touch, outside_solids, touch_solids};
import package::flock::wrap::wrap;

// The slope at which an animal leaves a surface that it has touched.
const REBOUND: f32 = 0.1;
// An animal that would hit a surface within this share of its step takes the whole step along the surface instead.
const SLIDES_WITHIN: f32 = 0.25;
// A boid can land on a surface whose normal points at least this far up, which is a slope of 50 degrees.
const LEVEL_ENOUGH: f32 = 0.64;

fn has_obstacles() -> bool {
    return SOLIDS || params.ball_count > 0u;
}

// Whether there is anything to run into.
fn has_surfaces() -> bool {
    return GROUND || has_obstacles();
}

// Where a line first touches one of some obstacles. If it touches none within `reach`, the distance is `reach` and the
// normal 0.
fn touch_obstacles(nearby: Nearby, start: vec3f, direction: vec3f, reach: f32) -> Touch {
    return touch_solids(nearby, start, direction, touch_balls(nearby, start, direction, reach));
}

// Moves a point to where an animal may be: out of the obstacles, into any container, and above the ground, or for a
// walker onto it.
fn in_the_open(start: vec3f, legs: Legs, seed: u32) -> vec3f {
    var position = start;
    for (var round = 0u; round < select(1u, 24u, GROUND); round++) {
        if GROUND {
            let height = ground_height(position.xz);
            let margin = ground_margin(largest(abs(position)));
            let lifted = select(position.y, height + 2.0 * margin, position.y < height + 0.5 * margin);
            position.y = select(lifted, height + legs.lift, legs.length > 0.0);
        }
        let freed = outside_solids(outside_balls(position, seed), seed);
        if !GROUND {
            return flatten_if_2d(freed);
        } else if all(freed == position) || round == 23u {
            break;
        }
        // The ground can put it back where it was, so each round also goes farther to one side.
        let aside = unit_or(level_part(random_direction(seed)), vec3f(1.0, 0.0, 0.0));
        position = wrap(freed + aside * f32(round) * max(abs(freed.y - position.y), legs.length));
    }
    return position;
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

// One step. It is always one straight line, which ends at the first surface that it meets. An animal that `may_land` comes to
// rest there, if that is level enough.
fn travel(start: vec3f, velocity: vec3f, may_land: bool, seed: u32) -> Arrival {
    var arrival = Arrival(wrap(start + velocity * params.dt), velocity);
    if !has_surfaces() {
        return arrival;
    }
    let freed = in_the_open(start, Legs(), seed);
    if any(freed != start) {
        return Arrival(freed, glancing(velocity, unit_or(wrap(freed - start), up())));
    }
    let reach = length(velocity) * params.dt;
    let nearby = obstacles_within(start, reach);
    var tries = 3u;
    while tries > 0u {
        let direction = unit_or(arrival.velocity, vec3f());
        let touch = touch_ground(start, direction, touch_obstacles(nearby, start, direction, reach));
        arrival.position = wrap(start + direction * touch.distance);
        if LANDING && may_land && touch.distance < reach && touch.normal.y > LEVEL_ENOUGH {
            return Arrival(arrival.position, RESTING_SPEED * unit_or(level_part(velocity), vec3f(1.0, 0.0, 0.0)));
        } else if touch.distance < reach {
            arrival.velocity = glancing(arrival.velocity, touch.normal);
        }
        tries = select(0u, tries - 1u, touch.distance < SLIDES_WITHIN * reach);
    }
    return arrival;
}

// `travel` in a flow. The velocity is its own, through the water or the air.
fn travel_with_flow(start: vec3f, velocity: vec3f, carry: f32, may_land: bool, step: u32, seed: u32) -> Arrival {
    if !OPTIONAL_FEATURES {
        return travel(start, velocity, may_land, seed);
    }
    // From the middle of the step, or a vortex would fling it outward.
    let flow = carry * flow_at(start + 0.5 * params.dt * (velocity + carry * flow_at(start, step)), step);
    let carried = velocity + flow;
    let arrival = travel(start, carried, may_land, seed);
    if LANDING && is_resting(arrival.velocity) {
        return arrival;
    }
    let glanced = unit_or(arrival.velocity, vec3f()) * length(velocity);
    return Arrival(arrival.position, select(glanced, velocity, all(arrival.velocity == carried)));
}
