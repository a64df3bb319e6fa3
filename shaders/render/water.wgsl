// Open water, lit from a rippled surface.

const WATER_SUN: vec3f = vec3f(0.2357, 0.9428, -0.2357);
const WATER_SUNLIGHT: vec3f = vec3f(1.5, 2.3, 2.4);
// For each stage length: red goes first.
const WATER_EXTINCTION: vec3f = vec3f(1.4, 0.6, 0.55);

// The glow of the water itself, by how far up one looks.
fn water_glow(rise: f32) -> vec3f {
    return vec3f(0.005, 0.105, 0.26) * exp(vec3f(2.6, 2.35, 1.75) * rise);
}

fn water_surroundings(direction: vec3f) -> vec3f {
    let window = smoothstep(0.05, 0.7, dot(direction, WATER_SUN));
    return 1.3 * water_glow(direction.y) + window * vec3f(1.7, 2.5, 2.7) + vec3f(0.03, 0.06, 0.05);
}

fn water_veil(color: vec3f, direction: vec3f, distance: f32) -> vec3f {
    return mix(water_glow(direction.y), color, exp(-WATER_EXTINCTION * distance / view.stage));
}

// From below, the sky shows only within 49 degrees of straight up, and ripples break the rim of that window.
fn water_surface(direction: vec3f, place: vec2f) -> vec3f {
    let drift = view.time * vec2f(0.35, 0.2);
    let swell = rough_noise(place * vec2f(0.7, 1.1) + drift);
    let chop = rough_noise(place.yx * vec2f(1.3, 1.9) - 1.7 * drift + 1.5 * swell);
    let tilted = normalize(direction + vec3f(swell - 0.5, 0.9 * (chop + swell - 1.0), chop - 0.5) * 0.55);
    let sky = smoothstep(0.48, 0.78, tilted.y);
    let sun = max(dot(tilted, WATER_SUN), 0.0);
    let mirrored = water_glow(direction.y) * (0.55 + 1.3 * chop * chop + 0.4 * swell);
    return mix(mirrored, vec3f(0.9, 1.7, 2.1), sky) + WATER_SUNLIGHT * (0.5 * pow(sun, 12.0) + 5.0 * pow(sun, 90.0));
}

// Shafts run along the sunlight, so each is one bearing about it.
fn water_shafts(direction: vec3f) -> f32 {
    let along = dot(direction, WATER_SUN);
    let across = direction - along * WATER_SUN;
    let bearing = unit_or(across, vec3f()).xz;
    let broad = noise(bearing * 7.0 + view.time * vec2f(0.11, -0.07));
    let fine = noise(bearing * 23.0 - view.time * vec2f(0.23, 0.31));
    let beams = broad * broad * (0.55 + 0.75 * fine);
    return (beams - 0.2) * smoothstep(-0.45, 0.5, along) * min(2.0 * length(across), 1.0);
}

fn water_backdrop(direction: vec3f) -> vec3f {
    var color = water_glow(direction.y);
    if direction.y > 0.02 {
        // The surface gives way to a camera that climbs, so that it is always under water.
        let depth = max(0.75 * view.world_size.y - view.eye.y, 0.08 * view.stage);
        let distance = depth / direction.y;
        let place = (view.eye.xz + distance * direction.xz) * 30.0 / view.world_size.x;
        color = water_veil(water_surface(direction, place), direction, 1.3 * distance);
    }
    return color + water_shafts(direction) * water_glow(0.6 * direction.y) * vec3f(2.5, 0.75, 0.45);
}
