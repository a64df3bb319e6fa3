// The sea from within: a rippled surface, shafts of sunlight, and a seabed far down.

import package::common::math::sin_turns;
import package::render::noise::{NEXT_OCTAVE, fade, filtered_noise, noise, rough_noise, sloped_noise};
import package::render::view::{no_unroll, view};
import package::render::water::{TO_WATER_SUN, WATER_SUNLIGHT, caustics, under_sun, water_glow, water_veil};

const REFRACTION: f32 = 1.33;
const WAVE_OCTAVES: u32 = 6u;
const SHAFT_LAYERS: u32 = 5u;

// The slope of the surface, without the ripples that are finer than a pixel.
fn wave_slope(place: vec2f, blur: f32) -> vec2f {
    var turning = mat2x2f(0.26, 0.06, -0.1, 0.4);
    var slope = vec2f();
    var size = 2.5;
    for (var octave = 0u; octave < no_unroll(WAVE_OCTAVES); octave++) {
        // Short waves are slower than long ones, though they pass more often.
        let drift = view.time * inverseSqrt(size) * select(vec2f(0.3, 0.6), vec2f(-0.55, 0.2), octave % 2u == 1u);
        let wave = sloped_noise(turning * place + drift + 0.7 * slope);
        slope += (wave.yz * turning) * size * 0.2 * fade(0.3, 1.2, blur / size);
        turning = NEXT_OCTAVE * turning;
        size /= 2.08;
    }
    return slope;
}

// From below, the sky shows only within 49 degrees of the surface's normal. Past that it mirrors the deep.
fn sea_surface(direction: vec3f, place: vec2f, blur: f32) -> vec3f {
    let slope = wave_slope(place, blur);
    let normal = normalize(vec3f(slope.x, 1.0, slope.y));
    let facing = max(dot(direction, normal), 0.0);
    let escape = 1.0 - REFRACTION * REFRACTION * (1.0 - facing * facing);
    let mirrored = water_glow(direction) * (0.75 + 1.6 * (facing - direction.y));
    let to_sun = distance(normalize(direction + 0.6 * vec3f(slope.x, 0.0, slope.y)), TO_WATER_SUN);
    let sun = WATER_SUNLIGHT * (2.0 * exp(-5.0 * to_sun) + 60.0 * exp(-22.0 * to_sun));
    let sky = vec3f(0.5, 0.95, 1.25) * (1.0 + 4.0 * max(escape, 0.0)) + sun;
    return mix(max(mirrored, vec3f()), sky, smoothstep(-0.2, 0.3, escape));
}

// Rippled sand, with patches of weed and rock.
fn seabed(position: vec3f, blur: f32) -> vec3f {
    let broad = rough_noise(position.xz / 9.0);
    let grain = filtered_noise(position.xz * 1.7, blur * 1.7) + 0.5 * filtered_noise(position.zx * 5.0, blur * 5.0);
    let ripples = sin_turns(position.x * 1.1 + 7.0 * broad + 0.5 * grain) * fade(0.1, 0.4, blur);
    let albedo = mix(0.5 + 0.06 * ripples, 0.06 + 0.16 * grain, smoothstep(0.63, 0.7, broad + 0.1 * grain));
    return albedo * vec3f(0.08, 0.36, 0.5) * (0.6 + 0.4 * caustics(position * 0.4, blur * 0.4));
}

// The surface's bright patches, drawn down along the sunlight. Each layer is a tube about the sunbeam through the eye,
// so near shafts slide across far ones as the camera moves.
fn shafts(direction: vec3f, depth: f32) -> f32 {
    let across = under_sun(direction);
    let spread = max(length(across), 1e-4);
    let scale = 30.0 / view.world_size.x;
    var radius = 0.07 * view.scale;
    var sum = 0.0;
    for (var layer = 0u; layer < no_unroll(SHAFT_LAYERS); layer++) {
        let distance = radius / spread;
        let below = (depth - distance * direction.y) / view.scale;
        let place = (under_sun(view.eye) + across * distance) * scale + 17.0 * f32(layer);
        let beam = noise(place * 1.3 + view.time * vec2f(0.13, -0.08)) * noise(place.yx * 3.7 - view.time * 0.21);
        let reach = smoothstep(0.0, 0.07, below) * exp(-5.5 * max(below, 0.0) - 1.2 * distance / view.scale);
        sum += (beam * (0.35 + 0.5 * beam) - 0.1) * reach;
        radius *= 1.5;
    }
    return sum;
}

fn sea(direction: vec3f) -> vec3f {
    let pixel = view.backdrop_scale / view.focal_pixels;
    let slant = max(abs(direction.y), 0.01);
    // The surface and the seabed give way to the camera, so that it is always between them.
    let depth = max(0.75 * view.world_size.y - view.eye.y, 0.08 * view.scale);
    var color: vec3f;
    if direction.y > 0.0 {
        let distance = depth / slant;
        let scale = 30.0 / view.world_size.x;
        let place = (view.eye.xz + distance * direction.xz) * scale;
        color = water_veil(sea_surface(direction, place, scale * pixel * distance / slant), direction, distance, 1.0);
    } else {
        let distance = max(view.eye.y - view.floor, 1.5) / slant;
        let bed = seabed(view.eye + distance * direction, pixel * distance / slant);
        color = water_veil(bed, direction, 1.7 * distance, 1.0);
    }
    let sunward = 0.5 + 0.5 * dot(direction, TO_WATER_SUN);
    return color + shafts(direction, depth) * water_glow(direction) * vec3f(4.5, 2.6, 1.6) * (0.3 + sunward);
}
