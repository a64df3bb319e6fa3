// Which obstacles an animal has to consider. A scene with a few has them in `params`, and each animal considers all. A
// scene with many has them in a table, and a grid lists the nearest to each of its cells, so that their number adds nothing
// to the cost of a step.

import package::common::math::largest;
import package::flock::params::{FEW_OBSTACLES, Solid, params};
import package::gpu::texels::texel_of;

// Whether the scene has more than FEW_OBSTACLES.
override MANY_OBSTACLES: bool = false;
// Whether it has any that are not plain balls. Without, none of their code is compiled.
override SOLIDS: bool = false;

const TEXELS_PER_SOLID: u32 = 6u;
const TEXELS_PER_CELL: u32 = 2u;

// The plain balls, a texel each, and then the solids.
var obstacle_table: texture_2d<u32>;
// list_obstacles.wgsl fills it.
var obstacle_cells: texture_2d<u32>;

// Some of the obstacles.
struct Nearby {
    balls: u32,
    solids: u32,
    // Whether they are those of `list`. If not, they are the first so many of each kind.
    is_listed: bool,
    // Of 16 bits each: the balls' indices, and then the solids'.
    list: vec4u,
}

struct Listing {
    nearby: Nearby,
    // No obstacle is nearer than the first of these, and none that is not listed is nearer than the second.
    to_nearest: f32,
    to_others: f32,
}

fn every_obstacle() -> Nearby {
    return Nearby(params.ball_count, select(0u, params.solid_count, SOLIDS), false, vec4u());
}

fn middle_of_cell(cell: vec3u) -> vec3f {
    let low = params.obstacle_grid.low;
    let cell_size = params.obstacle_grid.cell_size;
    return low + (vec3f(cell) + 0.5) * cell_size;
}

fn listing_at(position: vec3f) -> Listing {
    let grid = params.obstacle_grid;
    let low = grid.low;
    let cells = grid.cells;
    let cell_size = grid.cell_size;
    let within = clamp(position, low, low + vec3f(cells) * cell_size);
    let cell = min(vec3u((within - low) / cell_size), cells - 1u);
    let first = TEXELS_PER_CELL * (cell.x + cells.x * (cell.y + cells.y * cell.z));
    let about = textureLoad(obstacle_cells, texel_of(first + 1u), 0);
    let from_middle = bitcast<vec2f>(about.xy);
    let across = max(from_middle - distance(within, middle_of_cell(cell)), vec2f());
    // The grid holds all the obstacles, so the way to it counts too.
    let beyond = f32(grid.is_free_beyond) * distance(position, within);
    let least = sqrt(across * across + beyond * beyond) - 1e-5 * largest(abs(position));
    let list = textureLoad(obstacle_cells, texel_of(first), 0);
    return Listing(Nearby(about.z, select(0u, FEW_OBSTACLES - about.z, SOLIDS), true, list), least.x, least.y);
}

// Those that an animal steers by, if it takes no notice of any that is farther off than `range`.
fn obstacles_heeded(position: vec3f, range: f32) -> Nearby {
    if !MANY_OBSTACLES {
        return every_obstacle();
    }
    let listing = listing_at(position);
    if listing.to_nearest > range {
        return Nearby();
    }
    return listing.nearby;
}

// Every obstacle that is within a range is among these.
fn obstacles_within(position: vec3f, range: f32) -> Nearby {
    if !MANY_OBSTACLES {
        return every_obstacle();
    }
    let listing = listing_at(position);
    if listing.to_nearest > 1.001 * range {
        return Nearby();
    } else if listing.to_others > 1.001 * range {
        return listing.nearby;
    }
    return every_obstacle();
}

fn listed_index(nearby: Nearby, place: u32) -> u32 {
    return (nearby.list[place / 2u % 4u] >> (16u * (place % 2u))) & 0xffffu;
}

// Its center and its radius.
fn ball_among(nearby: Nearby, number: u32) -> vec4f {
    if !MANY_OBSTACLES {
        return params.balls[number];
    }
    let index = select(number, listed_index(nearby, number), nearby.is_listed);
    return bitcast<vec4f>(textureLoad(obstacle_table, texel_of(index), 0));
}

fn solid_among(nearby: Nearby, number: u32) -> Solid {
    if !MANY_OBSTACLES {
        return params.solids[number];
    }
    let index = select(number, listed_index(nearby, nearby.balls + number), nearby.is_listed);
    let first = params.ball_count + TEXELS_PER_SOLID * index;
    let place = textureLoad(obstacle_table, texel_of(first), 0);
    let size = bitcast<vec4f>(textureLoad(obstacle_table, texel_of(first + 1u), 0));
    let x = bitcast<vec4f>(textureLoad(obstacle_table, texel_of(first + 2u), 0));
    let y = bitcast<vec4f>(textureLoad(obstacle_table, texel_of(first + 3u), 0));
    let z = textureLoad(obstacle_table, texel_of(first + 4u), 0);
    let cells = textureLoad(obstacle_table, texel_of(first + 5u), 0).xyz;
    return Solid(
        bitcast<vec3f>(place.xyz), place.w, size.xyz, size.w, x.xyz, x.w, y.xyz, y.w, bitcast<vec3f>(z.xyz), z.w, cells,
    );
}
