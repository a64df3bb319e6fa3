// An instance is one animal as it is drawn in this frame. Instances are sorted into bins, by species and level of
// detail.

import package::common::math::{TAU, unit_or};
import package::render::view::view;

const MESH_LEVELS: u32 = 3u;
// Each species has a bin for each level of mesh, and after those comes one bin for all splats.
// The predators use this fixed bin, which is above all of those.
const PREDATOR_BIN: u32 = 31u;

struct Instance {
    offset: vec3f,
    length: f32,
    heading: vec3f,
    // These three are as in a boid's `Pose`.
    bank: f32,
    beat: f32,
    effort: f32,
    // The share of the light that reaches it.
    daylight: f32,
    opacity: f32,
    // From 0 to 1, so that no two are quite alike.
    seed: f32,
    // As `tint_of` gives it.
    tint: vec4f,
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

// An instance is stored in two arrays. `placements` has its offset and length, and `instance_data` has the rest, packed
// so.
fn pack_instance(instance: Instance) -> vec4u {
    return vec4u(
        pack2x16snorm(instance.heading.xy),
        pack2x16snorm(vec2f(instance.heading.z, instance.bank * 2.0 / TAU)),
        pack2x16unorm(vec2f(instance.beat, 0.0)) | (pack_tint(instance.tint) << 16u),
        pack4x8unorm(vec4f(instance.effort, sqrt(instance.daylight), instance.opacity, instance.seed)),
    );
}

fn unpack_instance(first: vec4f, second: vec4u) -> Instance {
    let attitude = vec4f(unpack2x16snorm(second.x), unpack2x16snorm(second.y));
    let beat = unpack2x16unorm(second.z).x;
    let rest = unpack4x8unorm(second.w);
    let tint = unpack_tint(second.z >> 16u);
    let bank = attitude.w * 0.5 * TAU;
    return Instance(first.xyz, first.w, attitude.xyz, bank, beat, rest.x, rest.y * rest.y, rest.z, rest.w, tint);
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
