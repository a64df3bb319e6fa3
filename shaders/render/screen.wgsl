// The passes that cover the whole picture: the backdrop, and the animals laid over it.

import package::common::math::FLAT;
import package::render::backdrop::marsh::marsh;
import package::render::backdrop::plains::plains;
import package::render::backdrop::sea::sea;
import package::render::light::{DAY, DUSK, NIGHT, WATER};
import package::render::noise::coverage;
import package::render::splat_sums::splats_at;
import package::render::tone::{dither, linear_from_srgb, tone_map, vignette};
import package::render::view::{ray_through, view};

// Whether the target encodes sRGB by itself.
override TARGET_IS_SRGB: bool = false;
override TRANSPARENT: bool = false;
// Whether the splats were drawn by compute, and so are not in the foreground layer.
override SPLATS_ARE_SUMMED: bool = false;

var foreground: texture_2d<f32>;
var backdrop: texture_2d<f32>;
var linear_sampler: sampler;
// The user's own, in 16-bit sRGB, with a texel for each pixel.
var picture: texture_2d<u32>;
// Of the exposures so far, premultiplied.
var sum: texture_2d<f32>;

@vertex
fn cover_screen(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn paint_backdrop(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let pixel = texel.xy * view.backdrop_scale;
    let direction = ray_through(pixel);
    var light = vec3f(1.0);
    if WATER {
        light = sea(direction);
    } else if DUSK {
        light = marsh(direction);
    } else if DAY {
        light = plains(direction);
    } else if NIGHT {
        light = vec3f(0.0075, 0.0125, 0.026);
    }
    light *= vignette(pixel);
    if FLAT {
        // Dimmer outside the world.
        let place = view.eye.xy - direction.xy * view.eye.z / direction.z;
        let inside = 0.5 * view.world_size.xy - abs(place);
        let blur = view.backdrop_scale * view.eye.z / view.focal_pixels;
        light *= mix(select(0.8, 0.4, NIGHT), 1.0, coverage(min(inside.x, inside.y), blur));
    }
    return vec4f(tone_map(light) + dither(texel.xy), 1.0);
}

// Any transparent part of it is black.
@fragment
fn paint_picture(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let color = vec4f(textureLoad(picture, vec2u(texel.xy), 0)) / 65535.0;
    return vec4f(color.rgb * color.a, 1.0);
}

fn over_backdrop(pixel: vec2f) -> vec4f {
    var layer = textureLoad(foreground, vec2u(pixel), 0);
    if SPLATS_ARE_SUMMED {
        let splats = splats_at(vec2u(pixel));
        layer = splats + layer * (1.0 - splats.a);
    }
    if TRANSPARENT {
        return layer;
    }
    let place = pixel / (vec2f(textureDimensions(backdrop)) * view.backdrop_scale);
    return layer + textureSampleLevel(backdrop, linear_sampler, place, 0.0) * (1.0 - layer.a);
}

fn finish(premultiplied: vec4f) -> vec4f {
    let alpha = select(1.0, premultiplied.a, TRANSPARENT);
    let color = premultiplied.rgb / max(alpha, 1e-5);
    return vec4f(select(color, linear_from_srgb(color), TARGET_IS_SRGB), alpha);
}

@fragment
fn composite(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return finish(over_backdrop(pixel.xy));
}

@fragment
fn add_exposure(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return over_backdrop(pixel.xy) + select(vec4f(), textureLoad(sum, vec2u(pixel.xy), 0), view.exposures > 1u);
}

@fragment
fn average_exposures(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return finish(textureLoad(sum, vec2u(pixel.xy), 0) / f32(view.exposures));
}
