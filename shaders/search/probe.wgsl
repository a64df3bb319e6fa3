// Estimates how many boids each search would test, so that the scheduler can size its submissions. Each thread takes
// one sampled boid and adds up the lengths of the runs under its ball. It tests no boid, so it is quick however dense.

import package::flock::boid::SPECIES_MASK;
import package::flock::bounds::bounds;
import package::flock::params::params;
import package::flock::sorted::{motion_at, place_at};
import package::flock::wrap::WRAP;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::gpu::loop_limit::has_reached_loop_limit;
import package::search::eye::{eye, image_across, next_image, walls_within};
import package::search::grid::{block_cells, block_coords, block_index, grid, row_major, sample_index};
import package::search::rows::{Ball, ball_across, next_block, next_row, next_run, rows_in};
import package::search::tree::{LONG_RUN, first_part_in_ball};

const PROBES: u32 = 512u;
// A cell that only might be crowded counts for this many times less. So only a step that would be very slow is feared.
const RISK_DISCOUNT: u32 = 16u;

// In meters.
struct Radii {
    // The widest neighbor search of any species.
    neighbors: f32,
    // The distance that joins boids into a group.
    groups: f32,
}

// The boids that a search from one sampled boid would test.
struct Tests {
    // Not a search's: the boids that its own cell holds, or might hold at another step.
    cell: u32,
    // Within each of `Radii`.
    neighbors: u32,
    groups: u32,
    // Within its own species' radius.
    own_neighbors: u32,
}

var<uniform> radii: Radii;
var<storage, read_write> probes: array<Tests, PROBES>;

fn tests_in(ball: Ball, uses_tree: bool) -> u32 {
    let low = block_coords(bounds, ball.center - ball.radius);
    let high = block_coords(bounds, ball.center + ball.radius);
    var total = 0u;
    for (var coords = low; coords.z <= high.z; coords = next_block(coords, low, high)) {
        var rows = rows_in(grid.blocks[row_major(coords, bounds.blocks)], ball);
        for (; rows.next_yz.y <= rows.high_yz.y; rows.next_yz = next_row(rows)) {
            var left = next_run(rows, ball);
            while left.x < left.y {
                var run = left;
                if uses_tree && run.y - run.x > LONG_RUN {
                    run = first_part_in_ball(run, ball);
                }
                total += run.y - run.x;
                left.x = run.y;
            }
        }
    }
    return total;
}

// With no radius, it counts the boids in the cell.
fn tests_within(radius: f32) -> u32 {
    var total = 0u;
    var crossed_walls = 0u;
    loop {
        total += tests_in(ball_across(image_across(crossed_walls), radius), radius > 0.0);
        crossed_walls = next_image(crossed_walls, walls_within(radius));
        if !WRAP || crossed_walls == 0u {
            break;
        }
    }
    return total;
}

// A block's cells span its samples. So at one step they may fit a small clump closely, and at the next span the whole
// block, when another boid is sampled too. This is how many of the clump one cell would then hold.
fn boids_in_a_widened_cell(position: vec3f) -> u32 {
    let block = grid.blocks[block_index(bounds, position)];
    let cells = vec3f(block_cells(block));
    let widening = block.cells_per_meter / (cells * bounds.blocks_per_meter);
    return u32(min(widening.x * widening.y * widening.z, cells.x * cells.y * cells.z));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let probe = thread_index(thread);
    let stride = max((params.count + PROBES - 1u) / PROBES, 1u);
    var tests = vec4u();
    if params.count > 0u {
        let index = sample_index(probe, stride, params.count);
        let species = motion_at(index).tag & SPECIES_MASK;
        let radius = select(params.species[species].radius, 0.0, params.species[species].nearest > 0u);
        var queue = vec4f(0.0, radii.neighbors, radii.groups, max(radius, params.species[species].personal_space));
        eye.position = place_at(index).position;
        // One call in a loop compiles to a quarter of the code of four calls.
        for (var turn = 0; turn < 4; turn++) {
            tests = vec4u(tests.yzw, tests_within(queue.x));
            queue = queue.yzwx;
        }
        // No search by radius is made where there is none.
        tests = vec4u(tests.x, select(vec3u(), tests.yzw, queue.yzw > vec3f()));
        tests.x = max(tests.x, boids_in_a_widened_cell(eye.position) / RISK_DISCOUNT);
    }
    if has_reached_loop_limit(params.seed) {
        // The sums are incomplete, so it assumes the worst.
        tests = vec4u(params.count);
    }
    probes[probe] = Tests(tests.x, tests.y, tests.z, tests.w);
}
