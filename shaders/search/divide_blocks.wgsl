// Divides each block into cells, by the number and the bounds of a sample of the boids in it.

import package::common::math::largest;
import package::flock::bounds::bounds;
import package::flock::newest::places;
import package::flock::params::params;
import package::flock::wrap::wrap;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::search::grid::{
    BOIDS_PER_CUBE, Block, CELLS_PER_CUBE, Grid, block_cells, block_index, pack_cells, sample_index,
};
import package::search::morton::{from_ordered, ordered};

// One boid in this many is sampled.
const TALLY_STRIDE: u32 = 32u;

// What the samples say of one block. All zero between steps.
// Every field only grows, so the order of the threads cannot matter.
struct Tally {
    samples: atomic<u32>,
    // Coordinates as `ordered` gives them; the lows are inverted.
    lows: array<atomic<u32>, 3>,
    highs: array<atomic<u32>, 3>,
}

var<storage, read_write> tallies: array<Tally>;
var<storage, read_write> grid: Grid;
// The grid's cells again, four at a time.
var<storage, read_write> cell_quads: array<vec4u>;

// Cells in each thread's share of the inner blocks, and of the ring.
var<workgroup> shares: array<vec2u, WORKGROUP>;

// Also empties the cells for the sort, which would otherwise need a pass of its own.
@compute @workgroup_size(WORKGROUP)
fn tally(thread: Thread, @builtin(num_workgroups) groups: vec3u) {
    let sample = thread_index(thread);
    for (var quad = sample; quad < arrayLength(&cell_quads); quad += groups.x * groups.y * WORKGROUP) {
        cell_quads[quad] = vec4u();
    }
    if sample * TALLY_STRIDE >= params.count {
        return;
    }
    let position = wrap(places[sample_index(sample, TALLY_STRIDE, params.count)].position);
    let block = block_index(bounds, position);
    let bits = ordered(position);
    atomicAdd(&tallies[block].samples, 1u);
    for (var axis = 0; axis < 3; axis++) {
        atomicMax(&tallies[block].lows[axis], ~bits[axis]);
        atomicMax(&tallies[block].highs[axis], bits[axis]);
    }
}

// The side of the cubes of which about `cubes` fill a box, even one that is as flat as a sheet or a line.
fn cube_side(extent: vec3f, cubes: f32) -> f32 {
    let longest = largest(extent);
    let shape = max(extent / longest, vec3f(1e-9));
    let line = 1.0 / cubes;
    let sheet = sqrt(largest(shape * shape.yzx) / cubes);
    let solid = pow(shape.x * shape.y * shape.z / cubes, 1.0 / 3.0);
    return longest * max(line, max(sheet, solid));
}

// Takes a block's tally and clears it. A block never gets more cells than the boids its samples stand for.
fn divide(index: u32) -> Block {
    let samples = atomicExchange(&tallies[index].samples, 0u);
    if samples == 0u {
        return Block(vec3f(), 0u, vec3f(1e-9), pack_cells(vec3u(1u)));
    }
    // Arrays, since DirectX's older compiler cannot store to a vector by a variable index.
    var lows = array<u32, 3>();
    var highs = array<u32, 3>();
    for (var axis = 0; axis < 3; axis++) {
        lows[axis] = ~atomicExchange(&tallies[index].lows[axis], 0u);
        highs[axis] = atomicExchange(&tallies[index].highs[axis], 0u);
    }
    let low = from_ordered(vec3u(lows[0], lows[1], lows[2]));
    let extent = max(from_ordered(vec3u(highs[0], highs[1], highs[2])) - low, vec3f(1e-6));
    let boids = samples * TALLY_STRIDE;
    let cubes = extent / cube_side(extent, f32(boids) / BOIDS_PER_CUBE);
    let rows = vec2u(clamp(round(cubes.yz), vec2f(1.0), vec2f(511.0)));
    let row_cells = clamp(min(u32(cubes.x * f32(CELLS_PER_CUBE)), boids / (rows.x * rows.y)), 1u, 16383u);
    let cells = vec3u(row_cells, rows);
    return Block(low, 0u, vec3f(cells) / extent, pack_cells(cells));
}

// A block's number of cells, as x for an inner block and as y for one of the ring.
fn cells_by_kind(index: u32, block: Block) -> vec2u {
    let size = bounds.blocks;
    let coords = vec3u(index, index / size.x, index / (size.x * size.y)) % size;
    let cells = block_cells(block);
    let in_ring = any(coords == vec3u()) || any(coords == size - 1u);
    return cells.x * cells.y * cells.z * vec2u(u32(!in_ring), u32(in_ring));
}

// One workgroup. The ring's cells come last, which keeps strays out of the flock's boxes in the tree.
@compute @workgroup_size(WORKGROUP)
fn lay_out(@builtin(local_invocation_index) lane: u32) {
    let share = (bounds.block_count + WORKGROUP - 1u) / WORKGROUP;
    let end = min((lane + 1u) * share, bounds.block_count);
    var own = vec2u();
    for (var index = lane * share; index < end; index++) {
        let block = divide(index);
        grid.blocks[index] = block;
        own += cells_by_kind(index, block);
    }
    shares[lane] = own;
    workgroupBarrier();

    var next = vec2u();
    for (var other = 0u; other < WORKGROUP && lane * share < end; other++) {
        next += select(vec2u(), shares[other], other < lane) + vec2u(0u, shares[other].x);
    }
    for (var index = lane * share; index < end; index++) {
        let cells = cells_by_kind(index, grid.blocks[index]);
        grid.blocks[index].first_cell = select(next.y, next.x, cells.x > 0u);
        next += cells;
    }
}
