// A school shades itself from the light above. Each boid adds its area to a cell of a coarse grid, and sums down
// each column then say how much light is left. The grid is fixed to the world, and repeats beyond its sides.

import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::render::instance::Instance;
import package::render::light::{WATER, to_sun};
import package::render::noise::fade;
import package::render::view::{Look, no_unroll, view};

// Cells along each axis. They span the world's width and depth, and twice its height.
const SHADOW_CELLS: u32 = 64u;
// Optical depth is summed as integers, in this many parts, so that the order cannot matter.
const SHADOW_PARTS: f32 = 4096.0;
// Light from all round the sky crosses more fish than a vertical ray does.
const SHADOW_SLANT: f32 = 5.0;
// In its own lengths: the half-width of a predator's shadow, and how much that grows for each length below it.
const PREDATOR_GIRTH: f32 = 0.12;
const SHADOW_SPREAD: f32 = 0.07;

// These two are bound to one buffer. The boids add to the first, and the second is then summed and read.
var<storage, read_write> added_shadow: array<atomic<u32>>;
var<storage, read_write> shadow: array<u32>;

fn shadow_cell_size() -> vec3f {
    return view.world_size * vec3f(1.0, 2.0, 1.0) / f32(SHADOW_CELLS);
}

// In cells, with y counted down from the top.
fn shadow_coords(position: vec3f) -> vec3f {
    let cells = clamp(position / shadow_cell_size(), vec3f(-1e9), vec3f(1e9));
    return vec3f(cells.x, clamp(0.5 * f32(SHADOW_CELLS) - cells.y, 0.0, f32(SHADOW_CELLS) - 1.01), cells.z);
}

fn shadow_index(cell: vec3i) -> u32 {
    let wrapped = bitcast<vec3u>(cell) % SHADOW_CELLS;
    return wrapped.x + SHADOW_CELLS * (wrapped.z + SHADOW_CELLS * wrapped.y);
}

fn add_shadow(position: vec3f, look: Look) {
    let size = shadow_cell_size();
    let depth = SHADOW_SLANT * (look.area.y + look.wing_area) * look.length * look.length / (size.x * size.z);
    let cell = shadow_index(vec3i(floor(shadow_coords(position))));
    atomicAdd(&added_shadow[cell], u32(ceil(min(depth, 1.0) * SHADOW_PARTS)));
}

// A thread for each column. Afterwards a cell holds the optical depth at its top.
@compute @workgroup_size(WORKGROUP)
fn sum_shadow(thread: Thread) {
    var above = 0u;
    for (var layer = 0u; layer < SHADOW_CELLS; layer++) {
        let index = thread_index(thread) + layer * SHADOW_CELLS * SHADOW_CELLS;
        let own = shadow[index];
        shadow[index] = above;
        above += own;
    }
}

// The share of the light that reaches a place. Only water is lit from above.
fn daylight(position: vec3f) -> f32 {
    if !WATER {
        return 1.0;
    }
    let coords = shadow_coords(position) - vec3f(0.5, 0.0, 0.5);
    let within = fract(coords);
    var depth = 0.0;
    for (var corner = 0u; corner < no_unroll(8u); corner++) {
        let far = (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u();
        let weights = select(1.0 - within, within, far);
        let cell = vec3i(floor(coords)) + vec3i(far);
        depth += weights.x * weights.y * weights.z * f32(shadow[shadow_index(cell)]);
    }
    return exp(-depth / SHADOW_PARTS);
}

// The share of the light that a predator lets through to an offset. Its shadow is a soft line, which widens and pales.
fn daylight_past(predator: Instance, offset: vec3f) -> f32 {
    let from_predator = (offset - predator.offset) / max(predator.length, 1e-9);
    let below = -dot(from_predator, to_sun());
    let aside = from_predator + below * to_sun();
    let spine = predator.heading - dot(predator.heading, to_sun()) * to_sun();
    let along = clamp(dot(aside, spine) / max(dot(spine, spine), 1e-6), -0.3, 0.4);
    let radius = PREDATOR_GIRTH + SHADOW_SPREAD * max(below, 0.0);
    let cover = fade(0.5, 1.5, distance(aside, along * spine) / radius) * min(1.5 * PREDATOR_GIRTH / radius, 0.95);
    return 1.0 - cover * predator.opacity * smoothstep(0.0, PREDATOR_GIRTH, below) * f32(predator.length > 0.0);
}
