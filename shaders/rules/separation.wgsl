// Separation: a boid pushes away from others that are close, and from the side on which it is crowded.

//! group = "ordinary"
//! order = 10
//! color = 0xd55e00

import package::common::random::{hash, random_direction};
import package::flock::params::params;
import package::flock::sorted::place_at;
import package::law::boid::{Boid, Neighbor, Neighborhood, lopsidedness};
import package::search::eye::FAR;

// The push for room, as a share of that from a boid at no distance.
const ROOM_GAIN: f32 = 0.125;

struct Settings {
    spread: f32,
}

struct Sum {
    push: vec3f,
}

// Widens the spacing to suit how far off its neighbors are. A thin flock with a fixed spacing would break into small
// clumps, whose members have only each other as neighbors.
fn prepare(me: ptr<function, Boid>, settings: Settings) {
    let reach = (*me).memory.reach;
    (*me).settings.spacing = max((*me).settings.spacing, settings.spread * select(0.0, reach, reach < FAR));
}

fn avoid(me: Boid, other: Neighbor, sum: Sum) -> Sum {
    let distance = other.distance;
    var toward = other.offset * (1.0 / max(distance, 1e-18));
    if distance < 1e-18 {
        // Two boids at one point agree on a line, and part along it.
        let other_id = place_at(other.index).id;
        let line = random_direction(hash(min(me.id, other_id) ^ params.seed) + max(me.id, other_id));
        toward = select(-line, line, me.id < other_id);
    }
    let ahead = dot(toward, me.heading);
    let felt_distance = distance * (1.0 - me.settings.headway * ahead * ahead);
    let closeness = max(1.0 - felt_distance * (1.0 / me.settings.spacing), 0.0);
    return Sum(sum.push - toward * closeness * closeness);
}

// A push from each neighbor would space the boids evenly, like a crystal. This one is from all of them together, so it
// sets how dense the flock is and leaves each boid free within it.
fn make_room(me: Boid, neighborhood: Neighborhood) -> vec3f {
    let mean_distance = max(neighborhood.distance, 1e-18) / max(neighborhood.flockmates, 1.0);
    let crowding = clamp(me.settings.room / mean_distance - 1.0, 0.0, 2.0) * min(neighborhood.flockmates, 1.0);
    // A boid sees more of what is ahead. If it took that for crowding, the whole flock would brake.
    return -crowding * (lopsidedness(neighborhood) - me.settings.view_bias * me.heading);
}

fn steer(me: Boid, neighborhood: Neighborhood, sum: Sum) -> vec3f {
    return me.settings.separation * (sum.push + ROOM_GAIN * make_room(me, neighborhood));
}
