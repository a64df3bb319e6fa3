// A boid steers round obstacles, and keeps clear of the ground or of its cliffs.

//! group = "escape"
//! order = 30
//! color = 0xcc79a7

import package::flock::travel::has_surfaces;
import package::law::boid::Boid;
import package::law::swerve::{Caution, swerve};

// Behind an obstacle, the curvature of its way back in, relative to that of a circle at its clearance.
const CLOSING_GAIN: f32 = 2.3;

struct Settings {
    dodge: f32,
    foresight: f32,
}

fn is_on() -> bool {
    return has_surfaces();
}

fn steer(me: Boid, settings: Settings) -> vec3f {
    // At a surface it pushes off harder than the ordinary rules together can push it in.
    let force = 2.0 * me.settings.max_force;
    let caution = Caution(me.settings.clearance, settings.foresight, force, CLOSING_GAIN, me.landing, me.settings.legs);
    return settings.dodge * swerve(me.position, me.velocity, caution);
}
