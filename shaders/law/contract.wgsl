// The types that a scene's own rule is given. docs/your-own-rule.md describes them, and users' rules rely on every name.

struct Boid {
    id: u32,
    species: u32,
    position: vec3f,
    velocity: vec3f,
    memory: vec4f,
}

struct Neighbor {
    id: u32,
    species: u32,
    // The size keeps Metal from packing it with the distance.
    @size(16) offset: vec3f,
    distance: f32,
    velocity: vec3f,
    memory: vec4f,
}

struct Clock {
    time: f32,
    dt: f32,
    step: u32,
}

struct NearestSurface {
    distance: f32,
    normal: vec3f,
}
