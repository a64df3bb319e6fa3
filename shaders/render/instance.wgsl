// An instance is one animal as it is drawn in this frame. Instances are sorted into bins, by species and level of
// detail.

import package::common::math::{TAU, from_octahedral, to_octahedral, unit_or};
import package::render::view::view;

const MESH_LEVELS: u32 = 3u;
// Each species has a bin for each level of mesh, and after those comes one bin for all splats.
// The predators' bins start at this one, which is above all of those. Each of their bodies has two: fine, and simpler.
const PREDATOR_BIN: u32 = 31u;

struct Instance {
    offset: vec3f,
    length: f32,
    heading: vec3f,
    // These three are as in a boid's `Pose`.
    bank: f32,
    beat: f32,
    effort: f32,
    // From -1 to 1: how hard it turns, to its left or its right. A swimmer curls by this, and a flier flares.
    // A walker does neither, and has the length of its stride here, as walk.wgsl reads it.
    maneuver: f32,
    // The share of the light that reaches it.
    daylight: f32,
    opacity: f32,
    // From 0 to 1, so that no two are quite alike.
    seed: f32,
    // As `tint_of` gives it.
    tint: vec4f,
    species: u32,
    // The share of its area that its mesh draws. A splat draws the rest.
    mesh_share: f32,
    // Whether it stands with its wings closed.
    is_perched: bool,
}

// Scales its paint.
fn tone_of(instance: Instance) -> f32 {
    return 0.8 + 0.2 * instance.seed;
}

// In 16 bits, of which none is set for no tint.
fn pack_tint(tint: vec4f) -> u32 {
    let levels = vec3u(round(saturate(tint.rgb) * vec3f(31.0, 63.0, 31.0)));
    return select(0u, max(dot(levels, vec3u(2048u, 32u, 1u)), 1u), tint.a > 0.0);
}

fn unpack_tint(bits: u32) -> vec4f {
    let most = vec3u(31u, 63u, 31u);
    return vec4f(vec3f((vec3u(bits) >> vec3u(11u, 5u, 0u)) & most) / vec3f(most), f32(bits != 0u));
}

// The bank, the beat and the maneuver share a word. Each has an even number of steps, so that 0 is exact.
const POSE_SHIFTS: vec3u = vec3u(0u, 11u, 22u);
const POSE_MASKS: vec3u = vec3u(2047u, 2047u, 1023u);
const POSE_STEPS: vec3f = vec3f(2046.0, 2046.0, 1022.0);

// An instance is stored in two arrays. `placements` has its offset and length, and `instance_data` has the rest, packed
// so.
fn pack_instance(instance: Instance) -> vec4u {
    let pose = saturate(vec3f(0.5 + instance.bank * 2.0 / TAU, instance.beat, 0.5 + 0.5 * instance.maneuver));
    let kind = instance.species | (u32(instance.is_perched) << 7u);
    return vec4u(
        pack2x16snorm(to_octahedral(instance.heading)),
        u32(255.0 * instance.mesh_share + 0.5) | (kind << 8u) | (pack_tint(instance.tint) << 16u),
        dot(vec3u(round(pose * POSE_STEPS)) << POSE_SHIFTS, vec3u(1u)),
        pack4x8unorm(vec4f(instance.effort, sqrt(instance.daylight), instance.opacity, instance.seed)),
    );
}

fn unpack_instance(first: vec4f, second: vec4u) -> Instance {
    let pose = vec3f((vec3u(second.z) >> POSE_SHIFTS) & POSE_MASKS) / POSE_STEPS;
    let rest = unpack4x8unorm(second.w);
    var instance = Instance();
    instance.offset = first.xyz;
    instance.length = first.w;
    instance.heading = normalize(from_octahedral(unpack2x16snorm(second.x)));
    instance.bank = (pose.x - 0.5) * 0.5 * TAU;
    instance.beat = pose.y;
    instance.effort = rest.x;
    instance.maneuver = 2.0 * pose.z - 1.0;
    instance.daylight = rest.y * rest.y;
    instance.opacity = rest.z;
    instance.seed = rest.w;
    instance.tint = unpack_tint(second.y >> 16u);
    instance.species = (second.y >> 8u) & 127u;
    instance.is_perched = (second.y & (1u << 15u)) != 0u;
    instance.mesh_share = unpack4x8unorm(second.y).x;
    return instance;
}

// Its columns are the directions of the body's left, up and forward.
fn world_from_body(instance: Instance) -> mat3x3f {
    let heading = instance.heading;
    let right = unit_or(cross(heading, view.upright), vec3f(1.0, 0.0, 0.0));
    let up = cross(right, heading);
    let cosine = cos(instance.bank);
    let sine = sin(instance.bank);
    return mat3x3f(up * sine - right * cosine, up * cosine + right * sine, heading);
}
