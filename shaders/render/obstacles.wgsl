// Obstacles: rocks in water and by day, balloons at dusk, and otherwise plain balls. Each is the cap that faces the eye, or in 2D
// a disc that is shaded as one.

import package::common::math::{FLAT, TAU, Y_AXIS, right_of, sin_turns, unit_or};
import package::render::dusk::{TO_DUSK_SUN, DUSK_SUNLIGHT};
import package::render::light::{DAY, DUSK, NIGHT, WATER, dapple, shade};
import package::render::noise::{coverage, fade, sloped_noise};
import package::render::tone::tone_map;
import package::render::view::{clip_from_offset, nearest_copy, view};
import package::render::water::TO_WATER_SUN;

const CAP_RINGS: u32 = 6u;
const CAP_SPOKES: u32 = 64u;

// Whether they only hide what is behind them, and are not seen themselves.
override HOLDOUT: bool = false;

struct CapPoint {
    @builtin(position) clip: vec4f,
    // From the center, in radii.
    @location(0) @interpolate(perspective, centroid) place: vec3f,
    @location(1) @interpolate(flat) ball: vec4f,
    // The offset to its center, and 1 if just its rim is drawn, or 0 if just the rest.
    @location(2) @interpolate(flat) part: vec4f,
}

@vertex
fn obstacle_vertex(@builtin(vertex_index) vertex: u32, @location(0) given: vec4f) -> CapPoint {
    let ball = vec4f(given.xyz, abs(given.w));
    let center = nearest_copy(ball.xyz - view.eye);
    let corner = (vec2u(0x2cu, 0x32u) >> vec2u(vertex % 6u)) & vec2u(1u);
    let turns = f32(vertex / 6u % CAP_SPOKES + corner.x) / f32(CAP_SPOKES);
    let outward = f32(vertex / 6u / CAP_SPOKES + corner.y) / f32(CAP_RINGS);
    let round = vec2f(sin_turns(turns + 0.25), sin_turns(turns));
    var place = vec3f(round * outward, 0.0);
    if !FLAT {
        // From inside, there is none of it.
        let angle = outward * acos(min(ball.w / max(length(center), 1e-20), 1.0));
        let axis = unit_or(-center, Y_AXIS);
        let right = right_of(axis);
        place = axis * cos(angle) + mat2x3f(right, cross(axis, right)) * round * sin(angle);
    }
    return CapPoint(clip_from_offset(center + ball.w * place), place, ball, vec4f(center, f32(given.w < 0.0)));
}

// Noise all over a ball, from whichever sides face it, and its slope.
fn lumps(place: vec3f, outward: vec3f) -> vec4f {
    let facing = normalize(outward * outward * outward * outward);
    let x = sloped_noise(place.yz) - vec3f(0.5, 0.0, 0.0);
    let y = sloped_noise(place.zx + 9.0) - vec3f(0.5, 0.0, 0.0);
    let z = sloped_noise(place.xy + 23.0) - vec3f(0.5, 0.0, 0.0);
    return mat3x4f(vec4f(0.0, x.y, x.z, x.x), vec4f(y.z, 0.0, y.y, y.x), vec4f(z.y, z.z, 0.0, z.x)) * facing;
}

fn rock(ball: vec4f, outward: vec3f, offset: vec3f) -> vec3f {
    let blur = length(offset) / (view.focal_pixels * ball.w);
    var surface = vec4f();
    var size = 0.5;
    for (var octave = 0u; octave < 5u; octave++) {
        let place = outward / size + 13.0 * f32(octave) + ball.xyz / ball.w;
        let lump = lumps(place, outward) * fade(0.15, 0.5, blur / size);
        surface += lump * vec4f(vec3f(0.22), 1.4 * sqrt(size));
        size *= 0.42;
    }
    let normal = normalize(outward - surface.xyz + outward * dot(outward, surface.xyz));
    // Weed grows where the light falls.
    let weed = smoothstep(0.45, 0.8, outward.y + 0.9 * surface.w);
    let paint = mix(vec3f(0.36, 0.29, 0.24), vec3f(0.2, 0.18, 0.07), weed) * (0.8 + 0.7 * surface.w);
    // Tilted to the sun, or from below it would be a flat disc.
    let lit = normalize(normal + select(0.75, 0.0, DAY) * TO_WATER_SUN);
    return shade(vec4f(max(paint, vec3f(0.02)), 0.0), lit, offset, 1.0, dapple(offset));
}

fn balloon(ball: vec4f, outward: vec3f, offset: vec3f) -> vec3f {
    let level = unit_or(outward * vec3f(1.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0));
    let blur = 12.0 * length(offset) / (view.focal_pixels * ball.w * max(length(outward.xz), 0.05));
    let gore = sin_turns(8.0 * atan2(level.z, level.x) / TAU);
    let paint = mix(vec3f(0.5, 0.05, 0.03), vec3f(0.75, 0.62, 0.45), coverage(gore, blur)) * (0.8 + 0.2 * abs(gore));
    // The low sun shines through the cloth.
    let glow = 0.12 * DUSK_SUNLIGHT * paint * saturate(0.5 - dot(outward, TO_DUSK_SUN) * 0.3 + 0.4 * outward.y);
    return shade(vec4f(paint, 0.01), outward, offset, 1.0, 1.0) + glow;
}

@fragment
fn obstacle_fragment(point: CapPoint) -> @location(0) vec4f {
    let place = point.place;
    var outward = unit_or(place, Y_AXIS);
    if FLAT {
        outward = vec3f(place.xy, sqrt(saturate(1.0 - dot(place, place))));
    }
    let offset = point.part.xyz + point.ball.w * place;
    let head_on = saturate(-dot(outward, select(unit_or(offset, Y_AXIS), view.forward, FLAT)));
    // The rim fades over its last pixel. Near it, the distance from the rim goes as the square of `head_on`.
    let opacity = saturate(0.5 * head_on * head_on * point.ball.w * view.focal_pixels / max(length(offset), 1e-20));
    let has_walls = FLAT && view.wraps > view.recenters;
    let is_outside = has_walls && any(abs(offset + view.eye).xy > 0.5 * view.world_size.xy);
    if is_outside || (opacity < 1.0) != (point.part.w > 0.0) {
        discard;
    }
    if HOLDOUT {
        return vec4f();
    }
    var light = shade(vec4f(vec3f(0.75, 0.8, 0.9) * select(0.6, 1.0, NIGHT), 0.0), outward, offset, 1.0, 1.0) + 0.25 * head_on;
    if WATER || DAY {
        light = rock(point.ball, outward, offset);
    } else if DUSK {
        light = balloon(point.ball, outward, offset);
    } else if NIGHT {
        let rim = (1.0 - head_on) * (1.0 - head_on) * (1.0 - head_on);
        light = light * vec3f(0.03, 0.04, 0.058) + rim * vec3f(0.12, 0.2, 0.34);
    }
    return vec4f(tone_map(light), 1.0) * opacity;
}
