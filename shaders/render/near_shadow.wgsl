// The shadows that boids near the eye cast on one another. Each adds a soft ellipse of optical depth to a fine grid, which
// is made of slices that face the sun. A surface is shaded by the few slices between it and the sun.

import package::common::math::{TAU, largest};
import package::render::ellipse::{cells_within, ellipse_of, falloff_at, has_cell, next_cell, reach_of};
import package::render::instance::{Instance, world_from_body};
import package::render::light::to_sun;
import package::render::noise::fade;
import package::render::view::{Look, no_unroll, view};

override NEAR_SHADOWS: bool = false;

// Cells along each side of a slice.
const NEAR_CELLS: u32 = 192u;
const NEAR_SLICES: u32 = 20u;
// The grid's side, and how far ahead of the eye its middle is, as shares of `view.shadow_reach`.
const SIDE: f32 = 1.5;
const AHEAD: f32 = 0.45;
// A shadow has blurred away after this many slices.
const SLICES_SHADED: u32 = 4u;
// Optical depth is summed as integers, in this many parts, so that the order cannot matter.
const PARTS: f32 = 1024.0;
// In cells: the least radius of a shadow, so that it does not twinkle as it moves, and the greatest.
const BLUR: f32 = 1.4;
const WIDEST: f32 = 32.0;
// The optical depth in the middle of a large body's shadow.
const DARKEST: f32 = 4.0;

// These two are bound to one buffer.
var<storage, read_write> added_near_shadow: array<atomic<u32>>;
var<storage> near_shadow: array<u32>;

// Its columns are the grid's axes, in cells for each meter. The last points to the sun.
fn grid_axes() -> mat3x3f {
    let across = normalize(cross(vec3f(0.0, 1.0, 0.0), to_sun()));
    let cells = f32(NEAR_CELLS);
    let meters = SIDE * max(view.shadow_reach, 1e-9);
    return mat3x3f(across * cells, cross(to_sun(), across) * cells, to_sun() * f32(NEAR_SLICES)) * (1.0 / meters);
}

// The grid moves with the eye only by whole cells, so that the shadows hold still.
fn grid_coords(offset: vec3f) -> vec3f {
    let axes = grid_axes();
    let ahead = AHEAD * view.shadow_reach * view.forward;
    let middle = 0.5 * vec3f(vec3u(NEAR_CELLS, NEAR_CELLS, NEAR_SLICES));
    return (offset - ahead) * axes + fract((view.eye + ahead) * axes) + middle;
}

// In cells. It is below 0 outside the grid.
fn depth_in_grid(coords: vec3f) -> f32 {
    let last = vec3f(vec3u(NEAR_CELLS, NEAR_CELLS, NEAR_SLICES) - 1u);
    return -largest(max(-coords, coords - last));
}

// A column's slices lie together.
fn cell_index(column: vec2u, slice: u32) -> u32 {
    return (column.x + NEAR_CELLS * column.y) * NEAR_SLICES + slice;
}

fn can_cast_near_shadow(offset: vec3f) -> bool {
    return dot(offset, offset) < 2.0 * view.shadow_reach * view.shadow_reach;
}

fn cast_near_shadow(instance: Instance, look: Look) {
    let coords = grid_coords(instance.offset);
    let axes = grid_axes();
    let body = world_from_body(instance);
    let half_size = look.half_size * instance.length;
    let ellipse = ellipse_of(axes[0] * body * half_size, axes[1] * body * half_size, BLUR);
    let cells = instance.length * length(axes[0]);
    let areas = look.area + vec3f(0.0, look.wing_area, 0.0);
    let area = length(areas * (to_sun() * body)) * cells * cells;
    let presence = saturate(depth_in_grid(coords));
    let depth = presence * DARKEST * min(area / (TAU / 6.0 * ellipse.x * ellipse.z), 1.0) * PARTS;

    let columns = cells_within(coords.xy, min(reach_of(ellipse), vec2f(WIDEST)), vec2f(f32(NEAR_CELLS)));
    for (var column = columns.first; (presence > 0.0) & has_cell(columns, column); column = next_cell(columns, column)) {
        let falloff = falloff_at(ellipse, vec2f(column) - coords.xy);
        if falloff > 0.0 {
            let shares = depth * falloff * falloff * vec2f(1.0 - fract(coords.z), fract(coords.z));
            let index = cell_index(column, u32(coords.z));
            atomicAdd(&added_near_shadow[index], u32(shares.x));
            atomicAdd(&added_near_shadow[index + 1u], u32(shares.y));
        }
    }
}

// The share of the sunlight that reaches a point. Only what is nearer the sun than `caster` shades it, so a boid gives
// its own middle for that, and does not shade itself.
fn sunshine(point: vec3f, caster: vec3f) -> f32 {
    let coords = vec3f(grid_coords(point).xy, grid_coords(caster).z);
    let strength = fade(0.7, 1.0, length(caster) / max(view.shadow_reach, 1e-9)) * saturate(depth_in_grid(coords));
    var depth = 0.0;
    for (var step = 0u; strength > 0.0 && step < no_unroll(SLICES_SHADED); step++) {
        // The two slices before these hold its own shadow.
        let slice = u32(coords.z) + 2u + step;
        let gap = f32(slice) - coords.z - 1.0;
        let weight = saturate(4.0 * gap) * saturate(0.5 * (f32(SLICES_SHADED) - gap)) * f32(slice < NEAR_SLICES);
        let first = cell_index(vec2u(coords.xy), min(slice, NEAR_SLICES - 1u));
        let above = first + NEAR_CELLS * NEAR_SLICES;
        let left = vec2f(vec2u(near_shadow[first], near_shadow[above]));
        let right = vec2f(vec2u(near_shadow[first + NEAR_SLICES], near_shadow[above + NEAR_SLICES]));
        let rows = mix(left, right, fract(coords.x));
        depth += weight * mix(rows.x, rows.y, fract(coords.y));
    }
    return mix(1.0, exp(-depth / PARTS), strength);
}
