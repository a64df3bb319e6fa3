// Cohesion: a boid moves toward its flockmates. It is weak inside the flock, where they are all round, and strong at
// the edge.

//! group = "ordinary"
//! order = 30
//! color = 0x009e73

import package::law::boid::{Boid, Neighborhood, lopsidedness};

fn steer(me: Boid, neighborhood: Neighborhood) -> vec3f {
    let inward = lopsidedness(neighborhood);
    return me.settings.cohesion * inward * length(inward);
}
