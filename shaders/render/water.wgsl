// The light in open water.

import package::common::math::{Y_AXIS, unit_or};
import package::render::noise::{NEXT_OCTAVE, noise, sloped_noise};
import package::render::view::view;

const TO_WATER_SUN: vec3f = vec3f(-0.05, 0.79, -0.611);
const WATER_SUNLIGHT: vec3f = vec3f(1.7, 2.5, 2.5);
const WATER_SHADE_COLOR: vec3f = vec3f(0.03, 0.14, 0.23);
const WATER_LAMP_COLOR: vec3f = vec3f(0.3, 0.58, 0.82);
// In meters.
const LAMP_REACH: f32 = 1.5;
// Over a distance of `view.scale`. Red fades first.
const WATER_EXTINCTION: vec3f = vec3f(2.6, 1.25, 1.1);

// The glow of the water itself: dark below, and brightest toward the sun.
fn water_glow(direction: vec3f) -> vec3f {
    let sunward = max(dot(direction, TO_WATER_SUN), 0.0);
    let halo = sunward * sunward * sunward * sunward;
    let depths = vec3f(0.003, 0.05, 0.14) * exp(vec3f(2.4, 2.8, 2.2) * direction.y) + vec3f(0.001, 0.014, 0.046);
    return depths + halo * (vec3f(0.02, 0.2, 0.22) + halo * halo * vec3f(0.2, 0.4, 0.35));
}

// The light that a body reflects from a direction: less blue than the water, and brightest overhead.
fn water_surroundings(direction: vec3f) -> vec3f {
    let window = smoothstep(0.0, 0.75, direction.y);
    let sunward = 1.0 + 0.75 * dot(direction.xz, TO_WATER_SUN.xz);
    let sides = vec3f(0.06, 0.27, 0.44) * exp(vec3f(2.4, 1.8, 1.4) * clamp(direction.y, -0.35, 0.3));
    return sunward * sunward * (sides + window * window * vec3f(2.8, 4.6, 4.6));
}

// Multiplies a color: dark blue where the school shades the body, and darker when it is seen from below, against the
// light.
fn water_dimming(direction: vec3f, daylight: f32) -> vec3f {
    return mix(WATER_SHADE_COLOR, vec3f(1.0), daylight) * (1.0 - 0.35 * smoothstep(0.15, 0.7, direction.y));
}

// A diver's lamp brings out the silver in what is close, as a streak along a body that mirrors.
fn lamplight(mirroring: f32, normal: vec3f, offset: vec3f) -> vec3f {
    let direction = unit_or(offset, Y_AXIS);
    let head_on = saturate(-dot(normal, direction));
    let off_streak = normal.y + direction.y - 0.05;
    let gleam = 0.12 + pow(head_on + 1e-6, 5.0) * (0.12 + 1.9 * exp(-90.0 * off_streak * off_streak));
    return WATER_LAMP_COLOR * head_on * mix(0.6, gleam, mirroring) * exp(-length(offset) / LAMP_REACH);
}

// `daylight` is the share that reaches the thing seen, and so the water just in front of it.
fn water_veil(color: vec3f, direction: vec3f, distance: f32, daylight: f32) -> vec3f {
    let clear = exp(-WATER_EXTINCTION * distance / view.scale);
    return mix(water_glow(direction) * (1.0 - 0.95 * (1.0 - daylight) * clear.b), color, clear);
}

// Where the sunlight that reaches a place passed through the world's middle level.
fn under_sun(position: vec3f) -> vec2f {
    return position.xz - position.y * TO_WATER_SUN.xz / TO_WATER_SUN.y;
}

// Ripples focus the sunlight into a moving net, whose mean is about 1. A pixel is `blur` meters across.
fn caustics(position: vec3f, blur: f32) -> f32 {
    let place = under_sun(position) * 2.6;
    let one = sloped_noise(place * 0.8 + view.time * vec2f(0.5, 0.3));
    let other = noise(NEXT_OCTAVE * place * 0.55 + 0.35 * one.yz - view.time * vec2f(0.3, 0.7));
    let ridge = 1.0 - min(abs(one.x - other) * 3.0, 1.0);
    return mix(0.35 + 3.0 * ridge * ridge * ridge * ridge, 1.0, smoothstep(0.03, 0.25, blur));
}
