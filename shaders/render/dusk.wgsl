// The light of a winter evening.

import package::render::view::view;

const TO_DUSK_SUN: vec3f = vec3f(0.0998, 0.0499, -0.9938);
const DUSK_SUNLIGHT: vec3f = vec3f(2.4, 0.95, 0.28);

// A clear sky. Below the horizon, the haze that lies on it.
fn dusk_sky(direction: vec3f) -> vec3f {
    let rise = max(direction.y, 0.0);
    let sunward = 0.5 + 0.5 * dot(direction, TO_DUSK_SUN);
    let glow = sunward * sunward * sunward * sunward;
    let overhead = mix(vec3f(0.085, 0.135, 0.26), vec3f(0.1, 0.19, 0.36), glow);
    let middle = mix(vec3f(0.42, 0.36, 0.44), vec3f(0.85, 0.8, 0.68), glow);
    let low = mix(vec3f(0.6, 0.34, 0.32), vec3f(1.7, 0.66, 0.16), glow);
    let horizon = mix(vec3f(0.2, 0.19, 0.28), vec3f(0.95, 0.26, 0.12), glow);
    return mix(mix(mix(overhead, middle, exp(-3.4 * rise)), low, exp(-7.5 * rise)), horizon, exp(-36.0 * rise));
}

// The lake mirrors the sky, and so lights a bird from below.
fn dusk_surroundings(direction: vec3f) -> vec3f {
    return mix(vec3f(0.2, 0.15, 0.14), dusk_sky(direction), smoothstep(-0.2, 0.1, direction.y));
}

// Blue in the shade, and lit from behind toward the sun.
fn dusk_haze(direction: vec3f) -> vec3f {
    let sunward = max(dot(direction, TO_DUSK_SUN), 0.0);
    let glow = sunward * sunward * sunward * sunward;
    let core = glow * glow * glow * glow;
    return vec3f(0.1, 0.105, 0.165) + glow * vec3f(0.12, 0.025, -0.02) + core * core * vec3f(0.4, 0.11, -0.01);
}

fn dusk_veil(color: vec3f, direction: vec3f, distance: f32) -> vec3f {
    return mix(dusk_haze(direction), color, exp(-0.06 * distance / view.scale));
}
