// The light of a clear, late afternoon.

import package::render::noise::noise;
import package::render::view::view;

const TO_DAY_SUN: vec3f = vec3f(-0.78, 0.36, 0.512);
const DAY_SUNLIGHT: vec3f = vec3f(7.4, 5.5, 3.3);

// The dust that lies on the horizon.
fn day_haze(direction: vec3f) -> vec3f {
    return mix(vec3f(0.62, 0.7, 0.8), vec3f(1.25, 1.05, 0.8), smoothstep(-0.6, 1.0, dot(direction, TO_DAY_SUN)));
}

fn day_sky(direction: vec3f) -> vec3f {
    let rise = max(direction.y, 0.0);
    return mix(mix(vec3f(0.09, 0.22, 0.55), vec3f(0.28, 0.5, 0.85), exp(-3.0 * rise)), day_haze(direction), exp(-11.0 * rise));
}

// Dry grass lights a body from below.
fn day_surroundings(direction: vec3f) -> vec3f {
    return mix(vec3f(0.5, 0.37, 0.17), 0.25 + day_sky(direction), smoothstep(-0.3, 0.2, direction.y));
}

fn day_veil(color: vec3f, direction: vec3f, distance: f32) -> vec3f {
    return mix(day_haze(direction), color, exp(-0.1 * distance / view.scale));
}

// The share of the sunlight that the drifting clouds let through to a place.
fn cloud_shadows(position: vec3f) -> f32 {
    let place = (position.xz + view.time * vec2f(4.0, 1.5)) / 330.0 + 8.0;
    return 1.0 - 0.7 * smoothstep(0.6, 0.75, 0.7 * noise(place) + 0.3 * noise(2.7 * place.yx));
}
