// Alignment: a boid takes up the mean velocity of its flockmates.

//! group = "ordinary"
//! order = 20
//! color = 0x56b4e9

import package::law::boid::{Boid, Neighborhood};

fn steer(me: Boid, neighborhood: Neighborhood) -> vec3f {
    let flockmates = neighborhood.flockmates;
    return me.settings.alignment * (neighborhood.velocity - flockmates * me.velocity) / max(flockmates, 1.0);
}
