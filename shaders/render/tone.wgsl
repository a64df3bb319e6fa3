// From light to the picture's sRGB. Each layer is mapped before it is mixed with another, or a bright sky would
// swallow small dark birds. So they mix just as a transparent picture does when it is laid over another.

import package::common::math::largest;
import package::render::light::{NIGHT, is_scenery};
import package::render::noise::lattice_value;
import package::render::view::view;

fn srgb_from_linear(color: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, 12.92 * color, color < vec3f(0.0031308));
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((max(color, vec3f()) + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
}

// A lens passes less light to the corners.
fn vignette(pixel: vec2f) -> f32 {
    let from_middle = length(pixel - 0.5 * view.pixels) / length(0.5 * view.pixels);
    return 1.0 - select(select(0.0, 0.6, NIGHT), 0.25, is_scenery()) * from_middle * from_middle;
}

// Whether the picture has only 8 bits for each color.
override DITHERS: bool = true;

// Noise of one level in 255 hides the bands in smooth skies.
fn dither(texel: vec2f) -> f32 {
    return select(0.0, (lattice_value(vec2u(texel)) - 0.5) / 255.0, DITHERS && (is_scenery() || NIGHT));
}

// As on film, bright light saturates gently and pales as it does, and the darks sink. The plain and night backdrops
// are only clamped.
fn tone_map(light: vec3f) -> vec3f {
    var color = saturate(light);
    if is_scenery() {
        color = 1.0 - exp(-1.5 * (max(light, vec3f()) + 0.06 * max(largest(light) - 1.0, 0.0)));
        color *= 0.45 + color * (1.1 - 0.55 * color);
    }
    return srgb_from_linear(color);
}
