// A world whose edges wrap around.

import package::common::math::{TAU, sin_turns};
import package::flock::params::params;

// Set when the pipeline is compiled, so that other worlds pay nothing for wrapping.
override WRAP: bool = false;

// Brings a position inside a wrapped world, or makes an offset go the short way round. One in range is not rounded.
fn wrap(vector: vec3f) -> vec3f {
    if !WRAP {
        return vector;
    }
    let half = 0.5 * params.world_size;
    let folded = vector - params.world_size * round(vector / params.world_size);
    return select(clamp(folded, -half, half), vector, abs(vector) <= half);
}

// Takes each axis of a wrapped world as a circle, and gives the sine of a position's angle. A `phase` of 0.25 turns
// gives the cosine.
fn sines_round_world(position: vec3f, phase: f32) -> vec3f {
    let turns = position / params.world_size + phase;
    return vec3f(sin_turns(turns.x), sin_turns(turns.y), sin_turns(turns.z));
}

// The circular mean: a middle of positions that does not depend on where the walls are.
fn circular_mean(sines: vec3f, cosines: vec3f) -> vec3f {
    // `atan2` is undefined for a cosine of 0.
    return params.world_size / TAU * atan2(sines, select(cosines, vec3f(1e-9), abs(cosines) < vec3f(1e-9)));
}
