// A course is a compass direction that a boid turns to. Turns and leaders both use them.

import package::common::math::{level_part, right_of, up};
import package::flock::params::params;
import package::law::boid::Boid;
import package::law::signal::{bearing_of, direction_of};
import package::law::world::share_of_world;

const COURSES: u32 = 128u;

// At the world's edge, the way to the middle counts this many times as much as the boid's own choice.
const HOMING: f32 = 6.0;

// The course nearest to a chosen direction that is between half of `turn_angle` and all of it from the boid's heading.
fn bounded_course(me: Boid, choice: vec3f) -> u32 {
    let right = right_of(me.heading);
    let ahead = cross(up(), right);
    let wanted = choice - HOMING * f32(params.steer_edges) * level_part(share_of_world(me.position));
    // Bounded, because boids that follow a turn right round disagree on which way to go, and the flock tears.
    let angle = atan2(dot(wanted, right), dot(wanted, ahead));
    let most = me.settings.turn_angle;
    let bounded = select(-1.0, 1.0, angle >= 0.0) * clamp(abs(angle), 0.5 * most, most);
    return bearing_of(ahead * cos(bounded) + right * sin(bounded), COURSES);
}

// From -1 for hard left to 1 for hard right. It eases off only within 30 degrees of the course.
fn need_to_turn(me: Boid, bearing: u32) -> f32 {
    let course = direction_of(bearing, COURSES);
    let aside = dot(course, right_of(me.heading));
    return select(clamp(2.0 * aside, -1.0, 1.0), select(-1.0, 1.0, aside >= 0.0), dot(course, me.heading) < 0.0);
}
