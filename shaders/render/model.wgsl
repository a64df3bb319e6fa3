// What only a user's model has: textures, and an animation of its own.

import package::render::bend::Surface;
import package::render::instance::Instance;

// Whether any body has a texture.
override TEXTURED: bool = false;

var textures: texture_2d_array<f32>;
var repeating: sampler;

// It must be called in uniform control flow.
fn model_texel(layer: u32, place: vec2f) -> vec4f {
    return textureSample(textures, repeating, place, layer);
}

// A vertex as its model's own animation moves it.
fn play(rest: Surface, stroke: u32, keys: vec2u, instance: Instance) -> Surface {
    return rest;
}
