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
    @size(16) spread: vec3f,
    // For each of the scene's own rules, a bit for each fault that it has had.
    @size(16) rule_faults: u32,
}

// In `rule_faults`, the bit of the first rule for a result that was not finite, and for a loop that did not end.
const NOT_FINITE: u32 = 0u;
const ENDLESS: u32 = 8u;

var<uniform> bounds: FlockBounds;
