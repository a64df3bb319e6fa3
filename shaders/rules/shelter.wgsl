// Shelter: a boid brakes any motion out of the flock. None can then lead the way out, so the flock mills.

//! group = "ordinary"
//! order = 40
//! color = 0x44aa99

import package::law::boid::{Boid, Neighborhood, lopsidedness};

// Per second: how fast speed out of the flock is lost at weight 1.
const SHELTER_GAIN: f32 = 40.0;

struct Settings {
    shelter: f32,
}

fn steer(me: Boid, neighborhood: Neighborhood, settings: Settings) -> vec3f {
    let inward = lopsidedness(neighborhood);
    return settings.shelter * SHELTER_GAIN * max(-dot(me.velocity, inward), 0.0) * inward;
}
