// Light, in linear units, for whichever backdrop the pipeline was made for. With neither, it is the plain one.

override WATER: bool = false;
override DUSK: bool = false;

const PLAIN_PAPER: vec3f = vec3f(3.2);

fn backdrop(direction: vec3f) -> vec3f {
    if WATER {
        return water_backdrop(direction);
    } else if DUSK {
        return dusk_backdrop(direction);
    }
    return PLAIN_PAPER;
}

// The backdrop without its detail, as a body mirrors it.
fn surroundings(direction: vec3f) -> vec3f {
    if WATER {
        return water_surroundings(direction);
    } else if DUSK {
        return dusk_surroundings(direction);
    }
    return vec3f(0.4 + 0.3 * direction.y);
}

// A color as it is seen through the water or the air.
fn veil(color: vec3f, direction: vec3f, distance: f32) -> vec3f {
    if WATER {
        return water_veil(color, direction, distance);
    } else if DUSK {
        return dusk_veil(color, direction, distance);
    }
    return color;
}

// What reaches the eye from a surface at `offset`, whose normal faces the eye.
fn shade(paint: vec4f, normal: vec3f, offset: vec3f) -> vec3f {
    let distance = max(length(offset), 1e-12);
    let direction = offset / distance;
    let sun = select(WATER_SUN, DUSK_SUN, DUSK);
    let sunlight = select(select(vec3f(1.5), WATER_SUNLIGHT, WATER), DUSK_SUNLIGHT, DUSK);
    let ambient = 0.55 * surroundings(normal * 0.5) + 0.02;
    let diffuse = ambient + 0.4 * sunlight * max(dot(normal, sun), 0.0);
    let bounced = reflect(direction, normal);
    let mirrored = surroundings(bounced) + 2.0 * sunlight * pow(max(dot(bounced, sun), 1e-6), 24.0);
    // Scales mirror in their own color. Feathers and skin only have a sheen.
    let sheen = min(paint.a, 0.04) * mirrored;
    return veil(paint.rgb * mix(diffuse, mirrored, paint.a) + sheen, direction, distance);
}
