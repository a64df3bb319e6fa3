// The position of an animal that walks, or that has landed, is at its feet. Its body is drawn above that.

import package::common::math::unit_or;
import package::flock::boid::is_resting;
import package::render::bend::FLIES;
import package::render::instance::{Instance, world_from_body};
import package::render::noise::fade;
import package::render::view::{Look, view};

// Whether any animal keeps to the ground, and whether any can come to rest.
override ANY_ON_GROUND: bool = false;
override ANY_RESTS: bool = false;

// In radians: how far a perched bird's nose is above level.
const PERCH_TILT: f32 = 0.55;

// Raises it along its own up axis, by this many of its lengths.
fn raised(instance: Instance, lift: f32) -> Instance {
    var standing = instance;
    standing.offset += world_from_body(instance)[1] * lift * instance.length;
    return standing;
}

// As a flier slows to a stop it flares, and comes by degrees to the height and the tilt at which it will perch.
fn landing(instance: Instance, look: Look, velocity: vec3f) -> Instance {
    var bird = instance;
    bird.is_perched = is_resting(velocity);
    let share = select(fade(0.3 * look.landing_speed, look.landing_speed, length(velocity)), 1.0, bird.is_perched);
    let heading = instance.heading;
    let upright = view.upright;
    let up = normalize(upright);
    let level = unit_or(heading - dot(heading, up) * up, vec3f(1.0, 0.0, 0.0));
    bird.heading = unit_or(mix(heading, cos(PERCH_TILT) * level + sin(PERCH_TILT) * up, share), level);
    bird.offset += share * look.perched_lift * instance.length * up;
    // One that climbs is taking off, and needs its whole wingbeat.
    bird.maneuver = max(instance.maneuver, share * fade(0.0, 0.3, dot(heading, up)));
    return bird;
}

// Takes a boid whose middle is at its position.
fn stand(instance: Instance, look: Look, velocity: vec3f) -> Instance {
    let is_on_ground = look.is_on_ground != 0u;
    let has_landed = ANY_RESTS && is_resting(velocity);
    if ANY_RESTS && look.stroke == FLIES && (has_landed || !is_on_ground) {
        return landing(instance, look, velocity);
    } else if ANY_ON_GROUND || ANY_RESTS {
        return raised(instance, select(0.0, look.lift, is_on_ground || has_landed));
    }
    return instance;
}
