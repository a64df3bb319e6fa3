// The recent past of some boids, for trails: a ring of layers, each with one point for every boid that is followed.

const LAYERS: u32 = 24u;

struct TrailPoint {
    position: vec3f,
    // 0 for a point that has not been written.
    step: u32,
    velocity: vec3f,
    // Its fear in the high half, and its species.
    tag: u32,
}
