// Light, in linear units, for the backdrop that the pipeline was compiled for. With no switch set, that is the one
// named `plain`.

import package::common::math::{Y_AXIS, unit_or};
import package::render::daylight::{DAY_SUNLIGHT, TO_DAY_SUN, cloud_shadows, day_surroundings, day_veil};
import package::render::dusk::{TO_DUSK_SUN, DUSK_SUNLIGHT, dusk_surroundings, dusk_veil};
import package::render::view::view;
import package::render::water::{
    TO_WATER_SUN, WATER_SUNLIGHT, caustics, lamplight, water_dimming, water_surroundings, water_veil,
};

override WATER: bool = false;
override DUSK: bool = false;
override NIGHT: bool = false;
override DAY: bool = false;

const TO_LAMP: vec3f = vec3f(-0.36, 0.7, 0.617);
// The color that light takes on as it comes through a feather or a fin.
const TRANSMITTED: vec3f = vec3f(0.3, 0.2, 0.12);

// Whether the backdrop is a place. The others are for figures.
fn is_scenery() -> bool {
    return WATER || DUSK || DAY;
}

fn to_sun() -> vec3f {
    return select(select(select(TO_LAMP, TO_WATER_SUN, WATER), TO_DUSK_SUN, DUSK), TO_DAY_SUN, DAY);
}

fn sunlight() -> vec3f {
    let lamp = vec3f(select(1.7, 4.0, NIGHT));
    return select(select(select(lamp, WATER_SUNLIGHT, WATER), DUSK_SUNLIGHT, DUSK), DAY_SUNLIGHT, DAY);
}

// The backdrop without its detail, as a body mirrors it.
fn surroundings(direction: vec3f) -> vec3f {
    if WATER {
        return water_surroundings(direction);
    } else if DUSK {
        return dusk_surroundings(direction);
    } else if DAY {
        return day_surroundings(direction);
    } else if NIGHT {
        return vec3f(0.9 + 0.75 * direction.y);
    }
    // A studio, with a pale floor, a gray wall and a bright ceiling.
    return vec3f(0.3 + 0.75 * smoothstep(0.0, 0.6, direction.y) + 0.3 * smoothstep(0.2, 0.7, -direction.y));
}

// How much brighter than usual the sunlight is at a place.
fn dapple(offset: vec3f) -> f32 {
    if WATER {
        return caustics(view.eye + offset, length(offset) / view.focal_pixels);
    } else if DAY {
        return cloud_shadows(view.eye + offset);
    }
    return 1.0;
}

// The light that a surface sends toward the eye, which its normal faces. `sun` is the share of the sunlight on it.
fn reflected(paint: vec4f, normal: vec3f, direction: vec3f, sun: f32) -> vec3f {
    let sunward = dot(normal, to_sun());
    let ambient = 0.6 * surroundings(normal * 0.55) + select(0.14, 0.02, is_scenery() || NIGHT);
    let diffuse = ambient + 0.35 * sun * sunlight() * max(sunward, 0.0);
    let bounced = reflect(direction, normal);
    let gleam = max(dot(bounced, to_sun()), 1e-6);
    let mirrored = surroundings(bounced) + 3.0 * sun * sunlight() * pow(gleam, 30.0);
    // Scales mirror in their own color. Feathers and skin only have a sheen, which is strong where the sun grazes them.
    let grazing = 1.0 - saturate(-dot(normal, direction));
    let rim = 14.0 * sun * sunlight() * pow(gleam * grazing + 1e-6, 4.0) * saturate(5.0 * sunward);
    return paint.rgb * mix(diffuse, mirrored, paint.a) + min(paint.a, 0.012) * (mirrored + rim);
}

// The light that comes through a thin surface from behind it. Most goes nearly straight on.
fn transmitted(paint: vec4f, normal: vec3f, direction: vec3f, sun: f32) -> vec3f {
    let onward = max(dot(direction, to_sun()), 0.0);
    let from_sun = sun * sunlight() * sqrt(max(-dot(normal, to_sun()), 0.0)) * (0.25 + 1.6 * pow(onward + 1e-6, 6.0));
    return TRANSMITTED * sqrt(paint.rgb) * (from_sun + 0.6 * surroundings(direction));
}

// What is left of a surface's light at the eye. `daylight` is the share of the light that the rest of the flock lets
// through to it.
fn seen_from_eye(light: vec3f, paint: vec4f, normal: vec3f, offset: vec3f, daylight: f32) -> vec3f {
    let distance = max(length(offset), 1e-12);
    let direction = offset / distance;
    if WATER {
        let seen = light * water_dimming(direction, daylight) + paint.rgb * lamplight(paint.a, normal, offset);
        return water_veil(seen, direction, distance, daylight);
    } else if DUSK {
        return dusk_veil(light, direction, distance);
    } else if DAY {
        return day_veil(light, direction, distance);
    }
    return light;
}

// What reaches the eye from an opaque surface at `offset`.
fn shade(paint: vec4f, normal: vec3f, offset: vec3f, daylight: f32, dappling: f32) -> vec3f {
    let light = reflected(paint, normal, unit_or(offset, Y_AXIS), daylight * dappling);
    return seen_from_eye(light, paint, normal, offset, daylight);
}
