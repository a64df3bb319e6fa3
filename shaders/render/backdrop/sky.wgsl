// The evening sky, with its sun and thin cloud.

import package::render::dusk::{TO_DUSK_SUN, DUSK_SUNLIGHT, dusk_sky};
import package::render::noise::{NEXT_OCTAVE, coverage, fade, noise, sloped_noise};
import package::render::view::{no_unroll, view};

const SUN_RADIUS: f32 = 0.0075;
const CLOUD_OCTAVES: u32 = 7u;

// How thick the cloud is, about 0.5 on average, and how fast it thickens toward the sun.
fn cloud_at(place: vec2f, blur: f32, sunward: vec2f) -> vec2f {
    var point = place;
    var turning = mat2x2f(1.0, 0.0, 0.0, 1.0);
    var weight = 0.42;
    var size = 1.0;
    var cloud = vec2f(0.5, 0.0);
    for (var octave = 0u; octave < no_unroll(CLOUD_OCTAVES); octave++) {
        let puff = sloped_noise(turning * point + 5.0 * f32(octave));
        let slope = puff.yz * turning * size;
        cloud += weight * fade(0.3, 1.0, blur / size) * vec2f(puff.x - 0.5, dot(slope, sunward));
        // Each octave combs the next into wisps.
        point += 0.12 * size * slope;
        turning = NEXT_OCTAVE * turning;
        weight *= 0.66;
        size /= 2.08;
    }
    return cloud;
}

// A pixel spans `blur` radians.
fn evening_sky(direction: vec3f, blur: f32) -> vec3f {
    let to_sun = distance(direction, TO_DUSK_SUN);
    var color = dusk_sky(direction) + DUSK_SUNLIGHT * (0.8 * exp(-30.0 * to_sun) + 0.14 * exp(-6.0 * to_sun));
    color += DUSK_SUNLIGHT * 5.0 * coverage(SUN_RADIUS - to_sun, blur + 0.002);

    // The cloud's sheet curves down with the earth.
    let reach = 1.0 / (direction.y + 0.07);
    let place = mat2x2f(0.5, 0.22, -0.12, 1.15) * direction.xz * reach + view.time * vec2f(0.004, 0.001) + 31.0;
    let cloud = cloud_at(place, blur * reach * reach, TO_DUSK_SUN.xz);
    let thickness = smoothstep(0.45, 0.8, cloud.x + 0.3 * (noise(place * 0.3 + 2.0) - 0.5));
    // Thin cloud and the sunward edge of thick cloud glow, and the rest is in its own shade.
    let glow = mix(vec3f(0.6, 0.33, 0.34), vec3f(2.4, 0.85, 0.33), exp(-2.4 * to_sun));
    let shade = mix(vec3f(0.13, 0.13, 0.2), vec3f(0.5, 0.24, 0.2), exp(-3.0 * to_sun));
    let lit = saturate(0.95 - 0.9 * thickness - 0.55 * cloud.y);
    return mix(color, mix(shade, glow, lit), 0.75 * thickness * smoothstep(0.0, 0.05, direction.y));
}
