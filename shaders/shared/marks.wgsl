// The recent past of some boids: a ring of layers, each with a mark for every boid that is followed.

const LAYERS: u32 = 24u;

struct Mark {
    position: vec3f,
    // 0 for none.
    step: u32,
    velocity: vec3f,
    // Its fright in the high half, and its species.
    tag: u32,
}
