// Fills the grid that nearby.wgsl reads, with a thread for each cell. A cell has two texels. The first lists the
// obstacles that are nearest to its middle. The second has the distance to the nearest, the distance to the nearest that is
// not listed, and how many of those listed are balls.

import package::common::math::largest;
import package::flock::balls::{margin_of, to_ball};
import package::flock::nearby::{TEXELS_PER_CELL, ball_among, every_obstacle, middle_of_cell, solid_among};
import package::flock::params::{FEW_OBSTACLES, params};
import package::flock::solids::{MESH, STEEPEST_SLOPE, solid_margin, surface_of};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::gpu::texels::texel_of;

var listed_cells: texture_storage_2d<rgba32uint, write>;

const RANKS: u32 = FEW_OBSTACLES + 1u;

// The nearest so far, in order. The balls are numbered first, and then the solids.
struct Ranking {
    distances: array<f32, RANKS>,
    numbers: array<u32, RANKS>,
}

fn enter(ranking: ptr<function, Ranking>, number: u32, distance: f32) {
    if distance >= (*ranking).distances[RANKS - 1u] {
        return;
    }
    var rank = RANKS - 1u;
    for (; rank > 0u && distance < (*ranking).distances[max(rank, 1u) - 1u]; rank--) {
        (*ranking).distances[rank] = (*ranking).distances[rank - 1u];
        (*ranking).numbers[rank] = (*ranking).numbers[rank - 1u];
    }
    (*ranking).distances[rank] = distance;
    (*ranking).numbers[rank] = number;
}

// Each distance is too short by the margins at which an animal is stopped, and is never too long.
fn nearest_obstacles(middle: vec3f) -> Ranking {
    var ranking = Ranking();
    for (var rank = 0u; rank < RANKS; rank++) {
        ranking.distances[rank] = 1e18;
    }
    let every = every_obstacle();
    let span = largest(abs(middle));
    for (var number = 0u; number < every.balls; number++) {
        let ball = ball_among(every, number);
        let distance = length(to_ball(ball, middle));
        enter(&ranking, number, distance - ball.w - 4.0 * margin_of(ball, span + distance));
    }
    for (var number = 0u; number < every.solids; number++) {
        let solid = solid_among(every, number);
        let center = solid.center;
        var least = surface_of(solid, middle).distance;
        if solid.shape == MESH {
            // A field can overstate a distance.
            least = max(least / STEEPEST_SLOPE, select(-1e18, distance(middle, center) - solid.reach, solid.side > 0.0));
        }
        enter(&ranking, every.balls + number, least - 4.0 * solid_margin(solid, span));
    }
    return ranking;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    let cells = params.obstacle_grid.cells;
    if index >= cells.x * cells.y * cells.z {
        return;
    }
    var ranking = nearest_obstacles(middle_of_cell(vec3u(index, index / cells.x, index / (cells.x * cells.y)) % cells));
    var balls = 0u;
    for (var rank = 0u; rank < FEW_OBSTACLES; rank++) {
        balls += u32(ranking.numbers[rank] < params.ball_count);
    }
    // The next place in the list for a ball, and for a solid.
    var places = vec2u(0u, balls);
    var list = vec4u();
    for (var rank = 0u; rank < FEW_OBSTACLES; rank++) {
        let is_ball = ranking.numbers[rank] < params.ball_count;
        let place = select(places.y, places.x, is_ball);
        let own_index = ranking.numbers[rank] - select(params.ball_count, 0u, is_ball);
        list |= vec4u(vec4u(0u, 1u, 2u, 3u) == vec4u(place / 2u)) * (own_index << (16u * (place % 2u)));
        places += vec2u(u32(is_ball), u32(!is_ball));
    }
    let distances = vec2f(ranking.distances[0], ranking.distances[RANKS - 1u]);
    textureStore(listed_cells, texel_of(TEXELS_PER_CELL * index), list);
    textureStore(listed_cells, texel_of(TEXELS_PER_CELL * index + 1u), vec4u(bitcast<vec2u>(distances), balls, 0u));
}
