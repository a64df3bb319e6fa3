// Finds the boids that could be in a ball. In each row of cells along x, the cells that the ball overlaps hold one
// range of sorted boids, which is called a run.

import package::common::math::largest;
import package::search::eye::{Image, eye};
import package::search::grid::{Block, block_cells, cell_coords, floor_to_u32, grid, row_major};

struct Ball {
    center: vec3f,
    radius: f32,
}

// The ball around the eye in one image. It is a little wider than `radius`, so that rounding can lose no neighbor.
fn ball_across(image: Image, radius: f32) -> Ball {
    let center = eye.position - image.shift;
    return Ball(center, radius * 1.0001 + 4e-7 * largest(abs(center) + abs(image.shift)));
}

// The rows of one block that a ball touches. None is left once the next z is past the last.
struct Rows {
    block: Block,
    // In cells: the first y, the last (y, z), and the (y, z) of the next row.
    low_y: u32,
    high_yz: vec2u,
    next_yz: vec2u,
    // The ball's center, in cells along y and z, and their size.
    center: vec2f,
    size: vec2f,
}

fn rows_in(block: Block, ball: Ball) -> Rows {
    let low = cell_coords(block, ball.center - ball.radius).yz;
    let high = cell_coords(block, ball.center + ball.radius).yz;
    // The outer cells reach to infinity, so a center beyond them counts as on their edge.
    let in_cells = (ball.center - block.origin) * block.cells_per_meter;
    let center = clamp(in_cells.yz, vec2f(), vec2f(block_cells(block).yz));
    return Rows(block, low.x, high, low, center, 1.0 / block.cells_per_meter.yz);
}

// The index of the first boid, and of the one past the last, in the chord that
// the ball cuts from the next row.
fn next_run(rows: Rows, ball: Ball) -> vec2u {
    let block = rows.block;
    let cells = block_cells(block);
    let gap = max(abs(vec2f(rows.next_yz) + 0.5 - rows.center) - 0.501, vec2f()) * rows.size;
    let half_chord_square = ball.radius * ball.radius - dot(gap, gap);
    let half_chord = sqrt(max(half_chord_square, 0.0));
    let ends = (ball.center.x + vec2f(-half_chord, half_chord) - block.origin.x) * block.cells_per_meter.x;
    let row_start = block.first_cell + row_major(vec3u(0u, rows.next_yz), cells);
    let run = row_start + floor_to_u32(clamp(ends, vec2f(), vec2f(f32(cells.x - 1u))).xyy).xy;
    let start = grid.starts[run.x];
    return vec2u(start, select(start, grid.starts[run.y + 1u], half_chord_square >= 0.0));
}

fn next_row(rows: Rows) -> vec2u {
    let row = rows.next_yz;
    return select(row + vec2u(1u, 0u), vec2u(rows.low_y, row.y + 1u), row.x >= rows.high_yz.x);
}

fn next_block(coords: vec3u, low: vec3u, high: vec3u) -> vec3u {
    let row_done = coords.x >= high.x;
    let layer_done = row_done & (coords.y >= high.y);
    return select(coords + vec3u(1u, u32(row_done), u32(layer_done)), low, vec3(row_done, layer_done, false));
}
