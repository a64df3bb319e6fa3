// The boid that a thread searches for, and the exact tests that every search makes. The search keeps its working state
// in private variables, which stay in registers.

import package::flock::params::params;
import package::flock::sorted::place_at;
import package::flock::wrap::{WRAP, wrap};

const NOBODY: u32 = 0xffffffffu;
// Farther than any boid, and still finite when squared.
const FAR: f32 = 1e18;

struct Eye {
    position: vec3f,
    // Its own index in the sorted state, or NOBODY.
    index: u32,
    velocity: vec3f,
    // c * |c|, where c is the cosine of half its field of view.
    fov_cos_square: f32,
}

// Two values of `Eye.fov_cos_square`.
const AHEAD: f32 = 0.0;
const ALL_ROUND: f32 = -2.0;

var<private> eye: Eye;

// Boids tested so far. A kernel that never reads this does not pay for it.
var<private> candidates: u32;

// A periodic image: one copy of a wrapped world, across some of its walls. Each boid is seen only in its nearest image.
struct Image {
    walls: vec3<bool>,
    shift: vec3f,
}

// `walls` has a bit for each axis whose nearer wall is crossed.
fn image_across(walls: u32) -> Image {
    let across = (vec3u(walls) & vec3u(1u, 2u, 4u)) != vec3u();
    let shift = select(-params.world_size, params.world_size, eye.position > vec3f());
    return Image(across, select(vec3f(), shift, across));
}

// A bit for each axis on which a ball around the eye reaches a wall.
fn walls_within(radius: f32) -> u32 {
    if !WRAP {
        return 0u;
    }
    let reached = abs(eye.position) + radius * 1.001 >= 0.4999 * params.world_size;
    return dot(vec3u(reached), vec3u(1u, 2u, 4u));
}

// Steps through the subsets of `walls`, and comes back to 0 after the last.
fn next_image(crossed_walls: u32, walls: u32) -> u32 {
    return (crossed_walls - walls) & walls;
}

// A compiler may round this differently in each place that calls it, so never compare two results for one boid.
fn square_length(offset: vec3f) -> f32 {
    return fma(offset.x, offset.x, fma(offset.y, offset.y, offset.z * offset.z));
}

// `square` is the offset's squared length. An eye at rest sees all round, and any eye sees a boid at its own position.
fn in_view(offset: vec3f, square: f32) -> bool {
    let ahead = dot(offset, eye.velocity);
    return ahead * abs(ahead) >= eye.fov_cos_square * dot(eye.velocity, eye.velocity) * square;
}

// A boid as the eye finds it in one image.
struct Candidate {
    offset: vec3f,
    // Of its distance. It is past FAR for the eye's own boid, and for a boid that is nearer in another image.
    square: f32,
}

fn candidate_at(index: u32, image: Image) -> Candidate {
    var offset = place_at(index).position - eye.position;
    var is_other = index != eye.index;
    if WRAP {
        is_other &= all((abs(offset) > 0.5 * params.world_size) == image.walls);
        offset += image.shift;
    }
    return Candidate(offset, select(2.0 * FAR * FAR, square_length(offset), is_other));
}

fn offset_to(index: u32) -> vec3f {
    return wrap(place_at(index).position - eye.position);
}
