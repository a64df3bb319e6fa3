// An evening sky over fields and woods.

const DUSK_SUN: vec3f = vec3f(0.0998, 0.0499, -0.9938);
const DUSK_SUNLIGHT: vec3f = vec3f(2.4, 1.05, 0.35);

// A clear sky. Below the horizon, the haze that lies on it.
fn dusk_sky(direction: vec3f) -> vec3f {
    let rise = max(direction.y, 0.0);
    let sunward = 0.5 + 0.5 * dot(direction, DUSK_SUN);
    let glow = sunward * sunward * sunward * sunward;
    let overhead = mix(vec3f(0.11, 0.18, 0.36), vec3f(0.2, 0.33, 0.58), glow);
    let middle = mix(vec3f(0.55, 0.43, 0.52), vec3f(1.15, 0.88, 0.66), glow);
    let horizon = mix(vec3f(0.55, 0.33, 0.36), vec3f(1.7, 0.58, 0.15), glow);
    return mix(mix(overhead, middle, exp(-3.6 * rise)), horizon, exp(-8.5 * rise));
}

fn dusk_surroundings(direction: vec3f) -> vec3f {
    return mix(vec3f(0.05, 0.04, 0.04), dusk_sky(direction), smoothstep(-0.2, 0.1, direction.y));
}

fn dusk_haze(direction: vec3f) -> vec3f {
    return dusk_sky(direction) * vec3f(0.3, 0.36, 0.5) + vec3f(0.03, 0.035, 0.06);
}

fn dusk_veil(color: vec3f, direction: vec3f, distance: f32) -> vec3f {
    return mix(dusk_haze(direction), color, exp(-0.12 * distance / view.stage));
}

fn dusk_clouds(sky: vec3f, direction: vec3f, to_sun: f32) -> vec3f {
    let place = direction.xz / (direction.y + 0.12) + view.time * vec2f(0.004, 0.001);
    let banks = noise(place * vec2f(0.45, 0.9) + 4.0);
    let wisps = rough_noise(place * vec2f(1.3, 4.2) + 2.2 * banks);
    let cover = smoothstep(0.5, 0.88, 0.45 * banks + 0.6 * wisps) * smoothstep(0.0, 0.08, direction.y);
    let lit = mix(vec3f(0.85, 0.5, 0.5), vec3f(2.2, 1.0, 0.55), exp(-1.5 * to_sun));
    // Thin cloud glows, and thick cloud shades itself.
    return mix(sky, mix(lit, sky * vec3f(0.62, 0.5, 0.58), 0.75 * cover * cover), 0.55 * cover);
}

// Fields between hedges, with woods, and pools that mirror the sky.
fn dusk_land(direction: vec3f) -> vec3f {
    // The land gives way to a camera that sinks, so that it is never under ground.
    let height = max(view.eye.y + 0.6 * view.world_size.y, 0.004 * view.stage);
    let distance = height / max(-direction.y, 1e-3);
    let place = view.eye.xz + distance * direction.xz;
    // Meters of ground in a pixel. Detail finer than that fades out, or it would shimmer.
    let blur = distance / (view.focal_pixels * max(-direction.y, 1e-3));
    let broad = rough_noise(place / 420.0 + 11.0);
    let grain = mix(rough_noise(place / 9.0), 0.5, saturate(blur / 9.0));
    let plot = mat2x2f(0.9, 0.44, -0.44, 0.9) * place / vec2f(190.0, 130.0) + 0.9 * broad;
    let crop = mix(lattice_value(bitcast<vec2u>(vec2i(floor(plot)))), 0.5, saturate(blur / 130.0));
    let field = mix(vec3f(0.035, 0.05, 0.022), vec3f(0.12, 0.085, 0.045), crop) * (0.8 + 0.4 * grain);
    let to_hedge = (0.5 - max(abs(fract(plot.x) - 0.5), abs(fract(plot.y) - 0.5))) * 150.0;
    let hedge = saturate((9.0 * grain - 1.0 - to_hedge) / (blur + 1.0) + 0.5) * saturate(6.0 / blur);
    let wood = saturate((broad + 0.05 * grain - 0.7) * 420.0 / (blur + 3.0));
    let pool = saturate((0.3 - broad - 0.02 * grain) * 420.0 / (blur + 2.0));
    let land = mix(field, vec3f(0.012, 0.018, 0.012) * (0.4 + 1.2 * grain), max(hedge, wood));
    let mirrored = dusk_sky(direction * vec3f(1.0, -1.0, 1.0)) * mix(0.22, 0.8, exp(5.0 * direction.y));
    return mix(dusk_haze(direction), mix(land, mirrored, pool), exp(-distance / 2600.0));
}

// How much of this pixel is hills on the horizon.
fn dusk_hills(direction: vec3f) -> f32 {
    let bearing = unit_or(direction * vec3f(1.0, 0.0, 1.0), vec3f()).xz;
    let ridge = 0.034 * rough_noise(bearing * 4.0 + 2.0) - 0.004 + 0.002 * noise(bearing * 160.0);
    return saturate((ridge - direction.y) * view.focal_pixels + 0.5);
}

fn dusk_backdrop(direction: vec3f) -> vec3f {
    if direction.y < 0.0 {
        return dusk_land(direction);
    }
    let to_sun = distance(direction, DUSK_SUN);
    let disc = saturate((0.0095 - to_sun) * view.focal_pixels * 0.5 + 0.5);
    var color = dusk_clouds(dusk_sky(direction), direction, to_sun);
    color += DUSK_SUNLIGHT * (6.0 * disc + 0.9 * exp(-26.0 * to_sun) + 0.16 * exp(-5.0 * to_sun));
    if direction.y < 0.04 {
        color = mix(color, dusk_haze(direction * vec3f(1.0, 0.0, 1.0)), dusk_hills(direction));
    }
    return color;
}
