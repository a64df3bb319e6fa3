// Where a boid is in a world with steer edges.

import package::flock::params::params;

// A position as a share of the world's half-size: 0 in the middle, and 1 or -1 at an edge.
fn share_of_world(position: vec3f) -> vec3f {
    return (params.origin + position) / (0.5 * params.world_size);
}
