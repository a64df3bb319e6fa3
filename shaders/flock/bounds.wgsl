// Where the flock is. search/find_bounds.wgsl estimates it from a sample before each sort.

struct FlockBounds {
    // The corner of the grid's blocks, outer ring included.
    origin: vec3f,
    block_count: u32,
    blocks_per_meter: vec3f,
    // How many blocks there are along each axis.
    blocks: vec3u,
    // Whether any boid has been too far from the origin for its steps to be resolved.
    is_too_far: u32,
    // The sample's middle, its mean velocity, and its standard deviation on each axis. A stray counts as if it were at
    // the flock's edge.
    center: vec3f,
    velocity: vec3f,
    spread: vec3f,
}

var<uniform> bounds: FlockBounds;
