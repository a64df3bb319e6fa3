// Reads the pheromone.

import package::flock::params::params;
import package::flock::pheromone_grid::pheromone_index;
import package::flock::wrap::{WRAP, wrap};
import package::gpu::texels::texel_of;

// For each cell, the bits of four floats: the pheromone's gradient, and its level.
var pheromone: texture_2d<u32>;

// The most fear that the smell alone can give.
const MOST_SMELLED_FEAR: f32 = 0.6;
const OUT_OF_PHEROMONE: u32 = 0xffffffffu;

fn pheromone_cell(position: vec3f) -> u32 {
    let cell = floor((wrap(position) - params.pheromone.origin) / params.pheromone.side);
    let inside = clamp(cell, vec3f(), vec3f(params.pheromone.cells) - 1.0);
    return select(OUT_OF_PHEROMONE, pheromone_index(params.pheromone, vec3u(inside)), WRAP || all(cell == inside));
}

fn pheromone_in(cell: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(pheromone, texel_of(cell), 0));
}
