// Each boid has a cruise speed and a beat of its own. This rule has no force.

//! group = "ordinary"
//! order = 1

import package::flock::variety::{beat_factor, speed_factor};
import package::law::boid::Boid;

struct Settings {
    variety: f32,
}

fn prepare(me: ptr<function, Boid>, settings: Settings) {
    let own = &(*me).settings;
    let preferred = (*own).cruise_speed * speed_factor((*me).id, settings.variety);
    (*own).cruise_speed = clamp(preferred, (*own).min_speed, (*own).max_speed);
    let beat = beat_factor((*me).id, settings.variety);
    (*own).gait.beat_rate *= beat;
    (*own).gait.beat_rate_per_speed *= beat;
}
