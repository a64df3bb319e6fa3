// The pheromone, after the boids have moved. Fleeing boids `release` it, `diffuse` spreads and fades it, and `publish`
// writes it to the texture that boids smell and that is drawn.

import package::flock::newest::{memories, places};
import package::flock::params::params;
import package::flock::pheromone::{MOST_SMELLED_FEAR, OUT_OF_PHEROMONE, pheromone_cell, pheromone_in};
import package::flock::pheromone_grid::{pheromone_coords, pheromone_index};
import package::flock::wrap::WRAP;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::gpu::texels::texel_of;

// Doses are added as whole numbers of these parts, so that the order of the threads cannot matter.
const PARTS_OF_A_DOSE: f32 = 16.0;

struct Cell {
    level: f32,
    doses: atomic<u32>,
}

var<storage, read_write> cells: array<Cell>;
var published: texture_storage_2d<rgba32uint, write>;

// A boid releases only when it is more frightened than the smell alone can make it. Otherwise a panic would never end.
@compute @workgroup_size(WORKGROUP)
fn release(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let dose = (memories[index].fear - MOST_SMELLED_FEAR) / (1.0 - MOST_SMELLED_FEAR);
    let cell = pheromone_cell(places[index].position);
    if dose > 0.0 && cell != OUT_OF_PHEROMONE {
        atomicAdd(&cells[cell].doses, u32(round(PARTS_OF_A_DOSE * dose)));
    }
}

// The cell next to one. At a wall it is the same cell, so that nothing diffuses through.
fn next_cell(index: u32, way: vec3i) -> u32 {
    let size = vec3i(params.pheromone.cells);
    let cell = vec3i(pheromone_coords(params.pheromone, index)) + way;
    return pheromone_index(params.pheromone, vec3u(select(clamp(cell, vec3i(), size - 1), (cell + size) % size, WRAP)));
}

fn previous_level(index: u32) -> f32 {
    return pheromone_in(index).w;
}

fn axis_way(axis: i32) -> vec3i {
    return vec3i(vec3(axis) == vec3(0, 1, 2));
}

@compute @workgroup_size(WORKGROUP)
fn diffuse(thread: Thread) {
    let index = thread_index(thread);
    if index >= arrayLength(&cells) {
        return;
    }
    let own = previous_level(index);
    var level = own + params.pheromone_dose * f32(atomicExchange(&cells[index].doses, 0u)) / PARTS_OF_A_DOSE;
    for (var axis = 0; axis < 3; axis++) {
        let way = axis_way(axis);
        let around = previous_level(next_cell(index, way)) + previous_level(next_cell(index, -way));
        level += dot(params.pheromone_diffusion, vec3f(way)) * (around - 2.0 * own);
    }
    level *= params.pheromone_kept;
    // Far too faint to smell, and soon too small for a float.
    cells[index].level = select(0.0, level, level > 1e-9 * params.pheromone.threshold);
}

// Its gradient and its level.
@compute @workgroup_size(WORKGROUP)
fn publish(thread: Thread) {
    let index = thread_index(thread);
    if index >= arrayLength(&cells) {
        return;
    }
    var gradient = vec3f();
    for (var axis = 0; axis < 3; axis++) {
        let rise = cells[next_cell(index, axis_way(axis))].level - cells[next_cell(index, -axis_way(axis))].level;
        gradient += vec3f(axis_way(axis)) * rise / params.pheromone.side;
    }
    textureStore(published, texel_of(index), bitcast<vec4u>(vec4f(gradient, cells[index].level)));
}
