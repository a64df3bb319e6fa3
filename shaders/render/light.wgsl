// Light, in linear units, for the backdrop that the pipeline was compiled for. With no switch set, that is the one
// named `plain`.

import package::render::dusk::{TO_DUSK_SUN, DUSK_SUNLIGHT, dusk_surroundings, dusk_veil};
import package::render::view::view;
import package::render::water::{
    TO_WATER_SUN, WATER_SUNLIGHT, caustics, lamplight, water_dimming, water_surroundings, water_veil,
};

override WATER: bool = false;
override DUSK: bool = false;
override NIGHT: bool = false;

const TO_NIGHT_LAMP: vec3f = vec3f(-0.36, 0.56, 0.746);

// The backdrop without its detail, as a body mirrors it.
fn surroundings(direction: vec3f) -> vec3f {
    if WATER {
        return water_surroundings(direction);
    } else if DUSK {
        return dusk_surroundings(direction);
    }
    return select(1.0, 3.0, NIGHT) * vec3f(0.3 + 0.25 * direction.y);
}

// How much brighter than usual the sunlight is at a place.
fn dapple(offset: vec3f) -> f32 {
    if WATER {
        return caustics(view.eye + offset, length(offset) / view.focal_pixels);
    }
    return 1.0;
}

// What reaches the eye from a surface at `offset`, whose normal faces the eye. `daylight` is the share of the
// light that the rest of the flock lets through to it.
fn shade(paint: vec4f, normal: vec3f, offset: vec3f, daylight: f32, dappling: f32) -> vec3f {
    let distance = max(length(offset), 1e-12);
    let direction = offset / distance;
    let sun = select(select(TO_WATER_SUN, TO_DUSK_SUN, DUSK), TO_NIGHT_LAMP, NIGHT);
    let lamp = vec3f(select(1.2, 4.0, NIGHT));
    let sunlight = select(select(lamp, WATER_SUNLIGHT, WATER), DUSK_SUNLIGHT, DUSK) * daylight * dappling;
    let ambient = 0.6 * surroundings(normal * 0.55) + 0.02;
    let diffuse = ambient + 0.35 * sunlight * max(dot(normal, sun), 0.0);
    let bounced = reflect(direction, normal);
    let mirrored = surroundings(bounced) + 3.0 * sunlight * pow(max(dot(bounced, sun), 1e-6), 30.0);
    // Scales mirror in their own color. Feathers and skin only have a sheen.
    let sheen = min(paint.a, 0.012) * mirrored;
    let color = paint.rgb * mix(diffuse, mirrored, paint.a) + sheen;
    if WATER {
        let seen = color * water_dimming(direction, daylight) + paint.rgb * lamplight(paint.a, normal, offset);
        return water_veil(seen, direction, distance, daylight);
    } else if DUSK {
        return dusk_veil(color, direction, distance);
    }
    return color;
}
