// Lays the animals over the backdrop, and turns linear light into the picture's colors.

// Whether the target encodes sRGB by itself.
override TARGET_IS_SRGB: bool = false;

@group(0) @binding(1) var animals: texture_2d<f32>;

@vertex
fn cover_screen(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// Bright light saturates gently, as it does on film.
fn tone_map(light: vec3f) -> vec3f {
    return 1.0 - exp(-1.15 * max(light, vec3f()));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
}

@fragment
fn composite(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let layer = textureLoad(animals, vec2u(pixel.xy), 0);
    // Mixed after tone mapping, or a bright sky would swallow the edges of dark birds.
    let animal = tone_map(layer.rgb / max(layer.a, 1e-4));
    let color = mix(tone_map(backdrop(ray_through(pixel.xy))), animal, saturate(layer.a));
    if TARGET_IS_SRGB {
        return vec4f(color, 1.0);
    }
    // Noise of one level hides the bands in smooth skies.
    let dither = select(0.0, (lattice_value(vec2u(pixel.xy)) - 0.5) / 255.0, WATER || DUSK);
    return vec4f(srgb_from_linear(color) + dither, 1.0);
}
