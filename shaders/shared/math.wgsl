const TAU: f32 = 6.28318530718;
const UP: vec3f = vec3f(0.0, 1.0, 0.0);

// Whether the simulation is 2D. Its plane is then the level one, seen from above, so every rule about level turns holds.
override FLAT: bool = false;

fn up() -> vec3f {
    return select(UP, vec3f(0.0, 0.0, 1.0), FLAT);
}

fn level_part(vector: vec3f) -> vec3f {
    return vector * (1.0 - up());
}

// Without the part that a 2D world has no room for.
fn in_world(vector: vec3f) -> vec3f {
    return select(vector, vec3f(vector.xy, 0.0), FLAT);
}

// `normalize` is undefined at zero.
fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let square = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(square, 1e-30)), square > 1e-30);
}

fn limit_length(vector: vec3f, most: f32) -> vec3f {
    return vector * min(1.0, most / max(length(vector), 1e-20));
}

// Level, to the right of a heading.
fn right_of(heading: vec3f) -> vec3f {
    return unit_or(cross(heading, up()), vec3f(1.0, 0.0, 0.0));
}

// The sine of a number of whole turns. `sin` itself is accurate only within half a turn of zero.
fn wave(turns: f32) -> f32 {
    return sin(TAU * (turns - round(turns)));
}

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

// PCG's output function.
fn hash(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// A point in the cube from -1 to 1, with ten bits to an axis.
fn random_in_cube(seed: u32) -> vec3f {
    let bits = (vec3u(hash(seed)) >> vec3u(0u, 10u, 20u)) & vec3u(1023u);
    return vec3f(bits) / 511.5 - 1.0;
}

fn random_direction(seed: u32) -> vec3f {
    // No point of that lattice is at zero.
    return normalize(in_world(random_in_cube(seed)));
}
