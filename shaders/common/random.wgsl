// Random numbers that depend only on a seed, so that a run repeats.

import package::common::math::flatten_if_2d;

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
    return normalize(flatten_if_2d(random_in_cube(seed)));
}
