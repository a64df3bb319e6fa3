// What only a user's model has: textures, and an animation of its own.

import package::common::math::{from_octahedral, unit_or};
import package::gpu::texels::texel_of;
import package::render::bend::Surface;
import package::render::instance::Instance;

// Whether any body has a texture.
override TEXTURED: bool = false;
// Whether any texture is mirrored, clamped or blocky.
override HAS_SAMPLINGS: bool = false;
// Whether any body has an animation of its own.
override ANIMATED: bool = false;

// In a scene. A vertex has 8 bits for its texture or its built-in pattern.
const MAX_TEXTURES: u32 = 192u;
// What a texture does beyond its edges.
const REPEAT: u32 = 0u;
const MIRROR: u32 = 1u;
const CLAMP: u32 = 2u;

// The farthest that an animation moves a vertex, in body lengths.
const KEY_REACH: f32 = 8.0;
// A vertex's `keys` are the index of its key for the first frame, and then its mesh's number of frames above these
// bits and its number of vertices within them. The second is 0 in a body with no animation.
const VERTEX_COUNT_BITS: u32 = 20u;
// An animation plays as its author made it from this effort up, which is about that of a fish as it cruises.
const FULL_EFFORT: f32 = 0.5;

var textures: texture_2d_array<f32>;
var repeating: sampler;
// For each texture, xy: what it does beyond its edges. zw: its own size in texels if it is blocky, and otherwise 0.
var<uniform> samplings: array<vec4f, MAX_TEXTURES>;
// For each frame of each animated mesh, a key for each vertex, as src/render/bodies/model/keys.rs packs it.
var baked_keys: texture_2d<u32>;

// It must be called in uniform control flow.
fn model_texel(layer: u32, place: vec2f) -> vec4f {
    if !HAS_SAMPLINGS {
        return textureSample(textures, repeating, place, layer);
    }
    // All the textures share one sampler, so the place is moved to where that gives what their own would.
    let sampling = samplings[min(layer, MAX_TEXTURES - 1u)];
    let wraps = vec2u(sampling.xy);
    let across = dpdx(place);
    let down = dpdy(place);
    let footprint = max(length(across), length(down));
    // Nearer to an edge than this, the filter would reach round to the opposite one.
    let margin = clamp(footprint, 0.5 / f32(textureDimensions(textures).x), 0.5);
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * place) - 1.0);
    let inside = clamp(select(place, mirrored, wraps == vec2u(MIRROR)), vec2f(margin), vec2f(1.0 - margin));
    var moved = select(inside, place, wraps == vec2u(REPEAT));
    if sampling.z > 0.0 && footprint * max(sampling.z, sampling.w) < 1.0 {
        moved = (floor(moved * sampling.zw) + 0.5) / sampling.zw;
    }
    return textureSampleGrad(textures, repeating, moved, layer, across, down);
}

// A vertex as its model's own animation moves it. `rest` is its neutral pose, which it keeps with no effort.
fn play(rest: Surface, keys: vec2u, instance: Instance) -> Surface {
    if !ANIMATED || keys.y == 0u {
        return rest;
    }
    let frame_count = keys.y >> VERTEX_COUNT_BITS;
    let vertex_count = keys.y & ((1u << VERTEX_COUNT_BITS) - 1u);
    let time = instance.beat * f32(frame_count);
    let frame = min(u32(time), frame_count - 1u);
    let key = textureLoad(baked_keys, texel_of(keys.x + frame * vertex_count), 0);

    let strength = min(instance.effort / FULL_EFFORT, 1.0);
    let late = time - f32(frame);
    let weights = strength * vec2f(1.0 - late, late);
    let offset = weights * mat3x2f(unpack2x16snorm(key.x), unpack2x16snorm(key.y), unpack2x16snorm(key.z));
    let normals = unpack4x8snorm(key.w);
    let normal = (1.0 - strength) * rest.normal + weights.x * from_octahedral(normals.xy)
        + weights.y * from_octahedral(normals.zw);
    return Surface(rest.position + KEY_REACH * offset, unit_or(normal, rest.normal));
}
