// Far sight: a boid steers by its impression of the flock beyond its neighbors. sim/far_sight/ forms that impression
// several times a second.

//! group = "ordinary"
//! order = 35
//! color = 0x66ffcc

import package::flock::params::{FAR_SIGHT, params};
import package::flock::sorted::sight_at;
import package::law::boid::Boid;

// At the very rim a boid does without this share of its room, so that the flock has a dense, sharp edge.
const CROWDING_AT_RIM: f32 = 0.9;
// A boid that has strayed this far starts no turn, which would lead its group away again.
const HURRYING_BACK: f32 = 0.35;

fn is_on() -> bool {
    return FAR_SIGHT;
}

fn prepare(me: ptr<function, Boid>) {
    if FAR_SIGHT {
        let place = saturate(params.far_sight[(*me).species].weight) * unpack2x16unorm(sight_at((*me).index).place);
        (*me).settings.room *= 1.0 - CROWDING_AT_RIM * place.x;
        (*me).settings.turn_chance *= u32(place.y < HURRYING_BACK);
    }
}

fn steer(me: Boid) -> vec3f {
    let pull = sight_at(me.index).pull;
    return params.far_sight[me.species].weight * pull;
}
