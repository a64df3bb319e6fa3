// Draws the ground as a geometry clipmap: square grids about the eye, each twice as coarse as the one within it.

import package::flock::ground::{HILLS, ground_height, ground_slope, normal_of_slope};
import package::flock::params::params;
import package::render::land::lit_land;
import package::render::light::{is_scenery, to_sun};
import package::render::obstacles::HOLDOUT;
import package::render::tone::{dither, tone_map, vignette};
import package::render::view::{clip_from_offset, no_unroll, view};

struct Clipmap {
    // Of the finest grid, along x and z. A node lies on the middle of each pixel of the ground's map.
    spacing: vec2f,
    // Along each side of a grid. It is a multiple of 8.
    @size(8) cells: u32,
}

var<uniform> clipmap: Clipmap;

struct GroundPoint {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec3f,
    @location(1) @interpolate(perspective, centroid) sun: f32,
}

// The share of the sunlight that the hills let through to a point of the ground.
fn sun_past_hills(position: vec3f) -> f32 {
    var share = 1.0;
    var distance = 0.003 * view.world_size.x;
    for (var stride = 0u; HILLS && is_scenery() && stride < no_unroll(7u); stride++) {
        let point = position + distance * to_sun();
        share = min(share, 0.6 + 9.0 * (point.y - ground_height(point.xz)) / distance);
        distance *= 2.0;
    }
    return saturate(share);
}

@vertex
fn ground_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) level: u32) -> GroundPoint {
    let spacing = clipmap.spacing * f32(1u << level);
    let half = f32(clipmap.cells / 2u);
    // These count in this grid's cells. Each grid moves two at a time, so that its nodes stay where they are.
    let eye = (view.eye.xz - params.ground.first_pixel) / spacing;
    let cell = 2.0 * round(0.5 * eye) - half + vec2f(vec2u(vertex / 6u % clipmap.cells, vertex / 6u / clipmap.cells));
    if level > 0u && all(abs(cell + 0.5 - round(eye)) < vec2f(0.5 * half)) {
        return GroundPoint();
    }
    let node = cell + vec2f((vec2u(0x32u, 0x2cu) >> vec2u(vertex % 6u)).yx & vec2u(1u));
    // Toward its rim, the odd nodes slide onto the even ones, so that it meets the next grid with no crack.
    let from_eye = abs(node - eye);
    let sliding = saturate((max(from_eye.x, from_eye.y) + 1.0 - half) / (0.25 * half) + 1.0);
    let place = params.ground.first_pixel + (node - sliding * 2.0 * fract(0.5 * node)) * spacing;
    let position = vec3f(place.x, ground_height(place), place.y);
    return GroundPoint(clip_from_offset(position - view.eye), position - view.eye, sun_past_hills(position));
}

@fragment
fn ground_fragment(point: GroundPoint) -> @location(0) vec4f {
    let across = length(dpdx(point.offset));
    let down = length(dpdy(point.offset));
    if HOLDOUT {
        return vec4f();
    }
    // Nearer to the pixel's short side than its long one, or the ground would be smeared at a glancing angle.
    let blur = sqrt(across * down);
    let pixel_size = params.ground.pixel_size;
    // Over two pixels of a fine map, since one of 8 bits is a flight of steps.
    let span = max(min(2.0 * pixel_size.x, 0.01 * view.world_size.x), blur);
    let normal = normal_of_slope(ground_slope(view.eye.xz + point.offset.xz, span));
    let light = lit_land(point.offset, normal, saturate(point.sun), blur) * vignette(point.clip.xy);
    return vec4f(tone_map(light) + dither(point.clip.xy), 1.0);
}
