// The values and the functions that a scene's own rule is given.

import package::common::math::{Y_AXIS, unit_or};
import package::common::random::hash;
import package::flock::balls::to_ball;
import package::flock::ground::{GROUND, above_ground, ground_slope, normal_of_slope};
import package::flock::nearby::{SOLIDS, ball_among, obstacles_heeded, solid_among};
import package::flock::params::params;
import package::flock::run_state::run_state;
import package::flock::solids::surface_of;
import package::flock::sorted::place_at;
import package::law::boid::{Boid as SteeringBoid, Neighbor as FoundNeighbor};
import package::law::contract::{Boid, Clock, NearestSurface, Neighbor};

// The distance to the nearest surface in a scene that has none.
const NO_SURFACE: f32 = 1e9;

var<private> clock: Clock;

fn set_clock() {
    let steps = run_state.step - params.warmup_steps;
    let time = select(f32(steps) * params.dt + params.time_shift, 0.0, run_state.step < params.warmup_steps);
    clock = Clock(time, params.dt, run_state.step);
}

fn given_boid(me: SteeringBoid, memory: vec4f) -> Boid {
    let position = me.position;
    let velocity = me.velocity;
    let origin = params.origin;
    return Boid(me.id, me.species, position + origin, velocity, memory);
}

fn given_neighbor(other: FoundNeighbor, memory: vec4f) -> Neighbor {
    let offset = other.offset;
    let velocity = other.velocity;
    return Neighbor(place_at(other.index).id, other.species, offset, other.distance, velocity, memory);
}

fn random(me: Boid, n: u32) -> f32 {
    let bits = hash(hash(hash(me.id ^ params.seed) + hash(run_state.step)) ^ hash(~n));
    // A float holds 24 bits exactly, so this is never rounded up to 1.
    return f32(bits >> 8u) / 16777216.0;
}

fn nearest_surface(point: vec3f) -> NearestSurface {
    let origin = params.origin;
    let position = point - origin;
    var nearest = NearestSurface(NO_SURFACE, Y_AXIS);
    if GROUND {
        let normal = normal_of_slope(ground_slope(position.xz, params.ground.pixel_size.x));
        nearest = NearestSurface(above_ground(position) * normal.y, normal);
    }
    let nearby = obstacles_heeded(position, NO_SURFACE);
    for (var index = 0u; index < nearby.balls; index++) {
        let ball = ball_among(nearby, index);
        let offset = to_ball(ball, position);
        if length(offset) - ball.w < nearest.distance {
            nearest = NearestSurface(length(offset) - ball.w, -unit_or(offset, Y_AXIS));
        }
    }
    for (var index = 0u; SOLIDS && index < nearby.solids; index++) {
        let surface = surface_of(solid_among(nearby, index), position);
        if surface.distance < nearest.distance {
            nearest = NearestSurface(surface.distance, surface.normal);
        }
    }
    return nearest;
}
