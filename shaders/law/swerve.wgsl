// How boids and predators alike steer past obstacles.

import package::common::math::{limit_length, right_of, unit_or};
import package::flock::params::params;
import package::flock::solids::{Touch, is_near, solid_count, surface_of, touch_of};
import package::flock::travel::to_obstacle;

// Steering is this many times what would just graze an obstacle, since the flock pulls the other way.
const SWERVE_GAIN: f32 = 3.0;
// An animal curves in behind an obstacle for this many of its radii, clearance included, from its surface.
const WAKE_LENGTH: f32 = 2.5;

struct Caution {
    // The distance that it keeps from a surface, in meters.
    clearance: f32,
    // In seconds.
    foresight: f32,
    // The push from a surface that it touches.
    force: f32,
    // How sharply it curves in again behind one.
    closing: f32,
}

// It looks along its heading, and turns so as to be going along the first surface there by the time that it arrives.
fn swerve_from_solids(position: vec3f, heading: vec3f, speed: f32, caution: Caution) -> vec3f {
    let sight = caution.foresight * speed + caution.clearance;
    var ahead = Touch(sight, vec3f());
    var push = vec3f();
    for (var index = 0u; index < solid_count(); index++) {
        let solid = params.solids[index];
        if is_near(solid, position, sight) {
            let surface = surface_of(solid, position);
            push += surface.normal * caution.force * saturate(1.0 - surface.distance / caution.clearance);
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
    let attention = saturate(2.0 * (1.0 - ahead.distance / sight));
    let aside = ahead.normal + sine * heading;
    // Head-on, what is left is only rounding.
    let away = select(right_of(heading), unit_or(aside, vec3f()), length(aside) > 1e-3);
    return push + away * SWERVE_GAIN * attention * curvature * speed * speed;
}

fn swerve(position: vec3f, velocity: vec3f, caution: Caution) -> vec3f {
    let speed = length(velocity);
    let heading = unit_or(velocity, vec3f());
    var push = swerve_from_solids(position, heading, speed, caution);
    for (var index = 0u; index < params.obstacle_count; index++) {
        let obstacle = params.obstacles[index];
        let offset = to_obstacle(obstacle, position);
        let distance = max(length(offset), 1e-9);
        let gap = distance - obstacle.w;
        let wide_radius = obstacle.w + caution.clearance;
        let sight = caution.foresight * speed + wide_radius;
        if gap < max(sight, WAKE_LENGTH * wide_radius) {
            let ahead = dot(offset, heading);
            let beside = offset - ahead * heading;
            // The curvature of the arc that passes at its clearance.
            let tangent_square = max(distance * distance - wide_radius * wide_radius, caution.clearance * wide_radius);
            let curvature = 2.0 * max(wide_radius - length(beside), 0.0) / tangent_square;
            let attention = f32(ahead > 0.0) * saturate(2.0 * (1.0 - gap / sight));
            push -= unit_or(beside, right_of(heading)) * SWERVE_GAIN * attention * curvature * speed * speed;

            // The later it saw the obstacle, the more it swerved, and the more it has to turn back.
            let lateness = pow(wide_radius / sight, 1.5);
            let wake = saturate(-2.0 * ahead / distance) * saturate(1.0 - gap / (WAKE_LENGTH * wide_radius));
            push += beside / distance * caution.closing * lateness * wake * speed * speed / wide_radius;

            push -= unit_or(offset, vec3f()) * caution.force * saturate(1.0 - gap / caution.clearance);
        }
    }
    // Limited, so that one long step cannot turn it too far.
    return limit_length(push, 0.5 * speed / params.dt + caution.force);
}
