// Light, in linear units, for whichever backdrop the pipeline was made for. With neither, it is the plain one.

override WATER: bool = false;
override DUSK: bool = false;

// The backdrop without its detail, as a body mirrors it.
fn surroundings(direction: vec3f) -> vec3f {
    if WATER {
        return water_surroundings(direction);
    } else if DUSK {
        return dusk_surroundings(direction);
    }
    return vec3f(0.3 + 0.25 * direction.y);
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
    let sun = select(WATER_SUN, DUSK_SUN, DUSK);
    let sunlight = select(select(vec3f(1.2), WATER_SUNLIGHT, WATER), DUSK_SUNLIGHT, DUSK) * daylight * dappling;
    let ambient = 0.6 * surroundings(normal * 0.55) + 0.02;
    let diffuse = ambient + 0.35 * sunlight * max(dot(normal, sun), 0.0);
    let bounced = reflect(direction, normal);
    let mirrored = surroundings(bounced) + 3.0 * sunlight * pow(max(dot(bounced, sun), 1e-6), 30.0);
    // Scales mirror in their own color. Feathers and skin only have a sheen.
    let sheen = min(paint.a, 0.012) * mirrored;
    let color = paint.rgb * mix(diffuse, mirrored, paint.a) + sheen;
    if WATER {
        // What is left in the shade has come a long way through the water from the side.
        let tint = mix(WATER_SHADE, vec3f(1.0), daylight);
        // An eye that looks up into the light sees less of what is against it.
        let dazzle = 1.0 - 0.35 * smoothstep(0.15, 0.7, direction.y);
        // A diver's lamp brings out the silver in what is close.
        let head_on = saturate(-dot(normal, direction));
        let off_streak = normal.y + direction.y - 0.05;
        let gleam = 0.12 + pow(head_on + 1e-6, 5.0) * (0.12 + 1.9 * exp(-90.0 * off_streak * off_streak));
        let lamp = WATER_LAMP * head_on * mix(0.6, gleam, paint.a) * exp(-distance / LAMP_REACH);
        return water_veil(color * tint * dazzle + paint.rgb * lamp, direction, distance, daylight);
    } else if DUSK {
        return dusk_veil(color, direction, distance);
    }
    return color;
}
