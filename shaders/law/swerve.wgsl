// How boids and predators alike steer past obstacles, and keep clear of the ground or of its cliffs.

import package::common::math::{Y_AXIS, level_part, limit_length, right_of, unit_or};
import package::flock::balls::to_ball;
import package::flock::ground::{GROUND, HILLS, above_ground, ground_slope};
import package::flock::nearby::{Nearby, SOLIDS, ball_among, obstacles_heeded, solid_among};
import package::flock::params::{LANDING, Legs, params};
import package::flock::solids::{Touch, is_near, surface_of, touch_of};
import package::flock::travel::LEVEL_ENOUGH;
import package::flock::walk::walks;

// Steering is this many times what would just graze an obstacle, since the flock pulls the other way.
const SWERVE_GAIN: f32 = 3.0;
// An animal curves in behind an obstacle for this many of its radii, clearance included, from its surface.
const WAKE_LENGTH: f32 = 2.5;
// It looks at the ground at this many points along its way.
const GLANCES: u32 = 4u;

struct Caution {
    // The distance that it keeps from a surface, in meters.
    clearance: f32,
    // In seconds.
    foresight: f32,
    // The push from a surface that it touches.
    force: f32,
    // How sharply it curves in again behind one.
    closing: f32,
    // From 0 to 1: how far it means to land, and so has no fear of what it can land on.
    landing: f32,
    legs: Legs,
}

fn fear_of(normal: vec3f, caution: Caution) -> f32 {
    return select(1.0, 1.0 - caution.landing, LANDING && normal.y > LEVEL_ENOUGH);
}

// The first ground ahead that is too steep for a walker, as if it were a wall.
fn cliff_ahead(position: vec3f, heading: vec3f, sight: f32, legs: Legs) -> Touch {
    let level = unit_or(level_part(heading), heading);
    let stretch = sight / f32(GLANCES);
    for (var glance = 0u; HILLS && walks(legs) && glance < GLANCES; glance++) {
        let distance = (f32(glance) + 0.5) * stretch;
        let slope = ground_slope(position.xz + distance * level.xz, max(stretch, legs.length));
        if length(slope) > legs.steepest {
            return Touch(distance, -sign(dot(slope, level.xz)) * normalize(vec3f(slope.x, 0.0, slope.y)));
        }
    }
    return Touch(sight, vec3f());
}

// It pulls up in the arc that would clear each point of the ground ahead.
fn clear_ground(position: vec3f, heading: vec3f, speed: f32, caution: Caution) -> vec3f {
    if !GROUND || walks(caution.legs) {
        return vec3f();
    }
    let sight = caution.foresight * speed + caution.clearance;
    var curvature = 0.0;
    for (var glance = 0u; glance < GLANCES; glance++) {
        let distance = sight / f32(1u << glance);
        let shortfall = caution.clearance - above_ground(position + distance * heading);
        curvature = max(curvature, 2.0 * shortfall / (distance * distance + shortfall * shortfall));
    }
    let upward = unit_or(Y_AXIS - heading.y * heading, right_of(heading));
    let push = Y_AXIS * caution.force * saturate(1.0 - above_ground(position) / caution.clearance);
    return fear_of(Y_AXIS, caution) * (push + upward * SWERVE_GAIN * curvature * speed * speed);
}

// It looks along its heading, and turns so as to be going along the first surface there by the time that it arrives.
fn swerve_from_walls(nearby: Nearby, position: vec3f, heading: vec3f, speed: f32, caution: Caution) -> vec3f {
    let sight = caution.foresight * speed + caution.clearance;
    var ahead = cliff_ahead(position, heading, sight, caution.legs);
    var push = vec3f();
    for (var index = 0u; SOLIDS && index < nearby.solids; index++) {
        let solid = solid_among(nearby, index);
        if is_near(solid, position, sight) {
            let surface = surface_of(solid, position);
            let nearness = saturate(1.0 - surface.distance / caution.clearance);
            push += surface.normal * caution.force * nearness * fear_of(surface.normal, caution);
            // Within its clearance it still looks ahead, past the wall that it is beside.
            let gap = 0.5 * min(caution.clearance, surface.distance);
            let touch = touch_of(solid, position, heading, ahead.distance, gap, surface);
            if touch.distance < ahead.distance {
                ahead = touch;
            }
        }
    }
    let sine = saturate(-dot(ahead.normal, heading));
    let curvature = (1.0 - sqrt(1.0 - sine * sine)) / max(ahead.distance * sine, 0.25 * caution.clearance);
    let attention = saturate(2.0 * (1.0 - ahead.distance / sight)) * fear_of(ahead.normal, caution);
    let aside = ahead.normal + sine * heading;
    // Head-on, what is left is only rounding.
    let away = select(right_of(heading), unit_or(aside, vec3f()), length(aside) > 1e-3);
    return push + away * SWERVE_GAIN * attention * curvature * speed * speed;
}

fn swerve_from_balls(nearby: Nearby, position: vec3f, heading: vec3f, speed: f32, caution: Caution) -> vec3f {
    var push = vec3f();
    for (var index = 0u; index < nearby.balls; index++) {
        let ball = ball_among(nearby, index);
        let offset = to_ball(ball, position);
        let distance = max(length(offset), 1e-9);
        let gap = distance - ball.w;
        let wide_radius = ball.w + caution.clearance;
        let sight = caution.foresight * speed + wide_radius;
        if gap < max(sight, WAKE_LENGTH * wide_radius) {
            let ahead = dot(offset, heading);
            let beside = offset - ahead * heading;
            // The curvature of the arc that passes at its clearance.
            let tangent_square = max(distance * distance - wide_radius * wide_radius, caution.clearance * wide_radius);
            let curvature = 2.0 * max(wide_radius - length(beside), 0.0) / tangent_square;
            let attention = f32(ahead > 0.0) * saturate(2.0 * (1.0 - gap / sight));
            var own = -unit_or(beside, right_of(heading)) * SWERVE_GAIN * attention * curvature * speed * speed;

            // The later it saw the ball, the more it swerved, and the more it has to turn back.
            let lateness = pow(wide_radius / sight, 1.5);
            let wake = saturate(-2.0 * ahead / distance) * saturate(1.0 - gap / (WAKE_LENGTH * wide_radius));
            own += beside / distance * caution.closing * lateness * wake * speed * speed / wide_radius;

            own -= unit_or(offset, vec3f()) * caution.force * saturate(1.0 - gap / caution.clearance);
            push += own * fear_of(-offset / distance, caution);
        }
    }
    return push;
}

fn swerve(position: vec3f, velocity: vec3f, caution: Caution) -> vec3f {
    let speed = length(velocity);
    let heading = unit_or(velocity, vec3f());
    let widest = params.largest_ball + caution.clearance;
    let nearby = obstacles_heeded(position, max(caution.foresight * speed + widest, WAKE_LENGTH * widest));
    let push = swerve_from_walls(nearby, position, heading, speed, caution)
        + swerve_from_balls(nearby, position, heading, speed, caution) + clear_ground(position, heading, speed, caution);
    // Limited, so that one long step cannot turn it too far.
    return limit_length(push, 0.5 * speed / params.dt + caution.force);
}
