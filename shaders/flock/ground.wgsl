// The ground: how high it is, how it slopes, and where a line meets it. src/mesh/terrain.rs gives the same heights.

import package::common::math::{Y_AXIS, largest};
import package::flock::params::params;
import package::flock::solids::Touch;
import package::gpu::texels::texel_of;

// Whether the scene has any, and whether its heights come from a map.
override GROUND: bool = false;
override HILLS: bool = false;

// A line that is not done after this many strides is taken to end there.
const MOST_STRIDES: u32 = 256u;

// A cell lies between the middles of four pixels, and has their heights in 16 bits each. A texel holds two cells.
var ground_heights: texture_2d<u32>;

// In pixels, from the middle of the first.
fn map_coords(place: vec2f) -> vec2f {
    return (place - params.ground.first_pixel) / params.ground.pixel_size;
}

// Beyond the world the map is mirrored, or in a wrapped world repeated.
fn within_map(coords: vec2f) -> vec2f {
    let pixels = vec2f(params.ground.pixels);
    let repeated = coords - pixels * floor(coords / pixels);
    let folded = coords - 2.0 * pixels * round((coords + 0.5) / (2.0 * pixels));
    let mirrored = clamp(max(folded, -1.0 - folded), vec2f(), pixels - 1.0);
    return select(mirrored, repeated, params.ground.repeats != 0u);
}

// At a place's x and z.
fn ground_height(place: vec2f) -> f32 {
    if !HILLS {
        return params.ground.base;
    }
    let coords = within_map(map_coords(place));
    let cell = min(vec2u(coords), params.ground.pixels - 1u);
    let share = coords - vec2f(cell);
    let index = cell.x + params.ground.pixels.x * cell.y;
    let both = textureLoad(ground_heights, texel_of(index / 2u), 0);
    let bits = select(both.xy, both.zw, index % 2u == 1u);
    let edge = mix(unpack2x16unorm(bits.x), unpack2x16unorm(bits.y), share.y);
    return params.ground.base + params.ground.relief * mix(edge.x, edge.y, share.x);
}

fn above_ground(position: vec3f) -> f32 {
    return position.y - ground_height(position.xz);
}

// The rise for each meter along x and along z, over a span that is centered on a place.
fn ground_slope(place: vec2f, span: f32) -> vec2f {
    if !HILLS {
        return vec2f();
    }
    let half = vec2f(0.5 * span, 0.0);
    let along_x = ground_height(place + half) - ground_height(place - half);
    let along_z = ground_height(place + half.yx) - ground_height(place - half.yx);
    return vec2f(along_x, along_z) / span;
}

fn normal_of_slope(slope: vec2f) -> vec3f {
    return normalize(vec3f(-slope.x, 1.0, -slope.y));
}

// Wider than the rounding error of a point that is `span` meters from zero. An animal is stopped two margins above the
// ground, and counts as below it within one.
fn ground_margin(span: f32) -> f32 {
    return 5e-7 * (1.0 + params.ground.steepest) * (span + params.ground.span);
}

// How far a line goes before it is over another cell.
fn to_next_cell(position: vec3f, direction: vec3f) -> f32 {
    let pace = direction.xz / params.ground.pixel_size;
    let onward = select(-1.0 * map_coords(position.xz), map_coords(position.xz), pace >= vec2f());
    let exits = (floor(onward + 0.002) + 1.0 - onward) / max(abs(pace), vec2f(1e-18));
    return min(exits.x, exits.y);
}

// The nearer of a touch that is known already and the first of the ground. Over one cell, a line's height above the ground is
// a parabola, so three points on it tell exactly where it comes down.
fn touch_ground(start: vec3f, direction: vec3f, known: Touch) -> Touch {
    if !GROUND {
        return known;
    }
    var before = above_ground(start);
    let gap = min(2.0 * ground_margin(largest(abs(start)) + known.distance), 0.999 * before);
    if !HILLS {
        if before - gap >= -direction.y * known.distance {
            return known;
        }
        return Touch(max(before - gap, 0.0) / max(-direction.y, 1e-18), Y_AXIS);
    }
    let fastest_fall = abs(direction.y) + params.ground.steepest * length(direction.xz) + 1e-18;
    var gone = 0.0;
    for (var stride = 0u; stride < MOST_STRIDES; stride++) {
        let free = (before - gap) / fastest_fall;
        if gone + free >= known.distance {
            return known;
        }
        let length = min(max(0.5 * free, to_next_cell(start + gone * direction, direction)), known.distance - gone);
        let halfway = above_ground(start + (gone + 0.5 * length) * direction);
        let after = above_ground(start + (gone + length) * direction);
        let bend = 2.0 * (before - 2.0 * halfway + after);
        let fall = before - after + bend;
        let lowest = select(1.0, saturate(0.5 * fall / max(bend, 1e-18)), bend > 0.0);
        let room = max(before - gap, 0.0);
        if after < gap || room + lowest * (bend * lowest - fall) < 0.0 {
            gone += length * saturate(2.0 * room / max(fall + sqrt(max(fall * fall - 4.0 * bend * room, 0.0)), 1e-18));
            break;
        }
        gone += length;
        before = after;
    }
    let place = start.xz + gone * direction.xz;
    return Touch(gone, normal_of_slope(ground_slope(place, 0.1 * params.ground.pixel_size.x)));
}
