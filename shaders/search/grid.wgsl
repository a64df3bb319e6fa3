// The grid has two levels. Blocks divide the bulk of the flock, with an outer ring that reaches to infinity.
// Each block is divided into cells to suit its own density. Boids are sorted by block, then by z, y and x.
// A search is exact so long as block and cell numbers never fall as a coordinate rises, so a poor grid costs only time.

import package::common::random::hash;
import package::flock::bounds::FlockBounds;

const MAX_BLOCKS: u32 = 16384u;
// A cube of cells holds about this many boids...
const BOIDS_PER_CUBE: f32 = 8.0;
// ...and is sliced into this many cells along x. A row of cells is one run in memory however thin they are.
const CELLS_PER_CUBE: u32 = 8u;

struct Block {
    origin: vec3f,
    first_cell: u32,
    cells_per_meter: vec3f,
    // 14 bits for x, and 9 each for y and z.
    cells: u32,
}

struct Grid {
    blocks: array<Block, MAX_BLOCKS>,
    // The index of each cell's first boid.
    starts: array<u32>,
}

// For numbers from 0 to 2^23. Adding 2^23 puts the whole part in the mantissa, which is quicker than a conversion.
fn floor_to_u32(numbers: vec3f) -> vec3u {
    return bitcast<vec3u>(floor(numbers) + 8388608.0) & vec3u(0x7fffffu);
}

fn block_coords(bounds: FlockBounds, position: vec3f) -> vec3u {
    let blocks = bounds.blocks;
    return floor_to_u32(clamp((position - bounds.origin) * bounds.blocks_per_meter, vec3f(), vec3f(blocks - 1u)));
}

fn row_major(coords: vec3u, size: vec3u) -> u32 {
    return coords.x + size.x * (coords.y + size.y * coords.z);
}

fn block_index(bounds: FlockBounds, position: vec3f) -> u32 {
    return row_major(block_coords(bounds, position), bounds.blocks);
}

fn pack_cells(cells: vec3u) -> u32 {
    return cells.x | (cells.y << 14u) | (cells.z << 23u);
}

fn block_cells(block: Block) -> vec3u {
    return (vec3u(block.cells) >> vec3u(0u, 14u, 23u)) & vec3u(16383u, 511u, 511u);
}

fn cell_coords(block: Block, position: vec3f) -> vec3u {
    let in_cells = (position - block.origin) * block.cells_per_meter;
    return floor_to_u32(clamp(in_cells, vec3f(), vec3f(block_cells(block) - 1u)));
}

// Picks one boid from each run of `stride`. It picks at random, so that no pattern in their order can bias a sample.
fn sample_index(sample: u32, stride: u32, count: u32) -> u32 {
    return min(sample * stride + hash(sample) % stride, count - 1u);
}

var<storage> grid: Grid;
