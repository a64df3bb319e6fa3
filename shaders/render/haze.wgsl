// Shows the pheromone, as a haze.

import package::common::math::largest;
import package::flock::pheromone::pheromone_in;
import package::flock::pheromone_grid::{PheromoneGrid, fear_at, pheromone_coords};
import package::render::view::{clip_from_offset, nearest_copy, view};

const HAZE_COLOR: vec3f = vec3f(0.95, 0.25, 0.45);

var<uniform> pheromone_grid: PheromoneGrid;

struct Puff {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) opacity: f32,
}

// A soft disc for each cell, wide enough that they blend.
@vertex
fn haze_vertex(@builtin(vertex_index) vertex: u32) -> Puff {
    let fear = fear_at(pheromone_grid, pheromone_in(vertex / 6u).w);
    let coords = pheromone_coords(pheromone_grid, vertex / 6u);
    let cell = pheromone_grid.origin + (vec3f(coords) + 0.5) * pheromone_grid.side;
    let center = nearest_copy(cell - view.eye);
    let radius = 1.8 * largest(pheromone_grid.side);
    if fear < 0.01 || dot(center, view.forward) < radius {
        return Puff();
    }
    let place = vec2f((vec2u(0x2cu, 0x32u) >> vec2u(vertex % 6u)) & vec2u(1u)) * 2.0 - 1.0;
    let corner = clip_from_offset(center + radius * (place.x * view.right + place.y * view.up));
    return Puff(corner, place, fear * select(0.04, 0.2, view.is_flat != 0u));
}

@fragment
fn haze_fragment(puff: Puff) -> @location(0) vec4f {
    let left = saturate(1.0 - dot(puff.place, puff.place));
    return vec4f(HAZE_COLOR, 1.0) * puff.opacity * left * left * left;
}
