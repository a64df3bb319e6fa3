// Walks the grid under a ball, in two phases. A cheap test marks the boids inside the ball, a bit each, row by row.
// Then one loop gives the marked boids the exact test. Threads that run in lockstep thus wait for each other once, and
// not at every row.

import package::flock::bounds::bounds;
import package::flock::sorted::place_at;
import package::flock::wrap::WRAP;
import package::search::eye::{
    Image, candidate_at, candidates, image_across, in_view, next_image, square_length, walls_within,
};
import package::search::grid::{block_coords, grid, row_major};
import package::search::rows::{Ball, Rows, ball_across, next_block, next_row, next_run, rows_in};
import package::search::slots::{is_among_nearest, keep_if_among_nearest};
import kernel::{Visitor, avoid, see};

// What a walk does with each boid: hand it to the kernel if it is near enough, or keep it if it is among the nearest.
const REPORT_WITHIN: u32 = 0u;
const KEEP_NEAREST: u32 = 1u;

// For REPORT_WITHIN: the squares of the view radius and of the personal space.
var<private> neighbor_square: f32;
var<private> personal_square: f32;
// Whether the nearest have been reported already, and so are to be skipped.
var<private> has_nearest: bool;

// Whether any species follows its nearest neighbors. Without, the kernel is much smaller.
override ANY_NEAREST: bool = true;

// Work left, in boids tested, before a search for the nearest gives up on the grid.
var<private> budget: i32;
const ROW_COST: i32 = 4;

// The most batches, of up to 32 boids each, that a thread scans before it tests those that it has marked. Threads run
// in lockstep, so without this limit one that finds few boids would keep the others waiting.
const MOST_BATCHES: u32 = 16u;

fn is_inside(index: u32, ball: Ball) -> u32 {
    return u32(square_length(place_at(index).position - ball.center) <= ball.radius * ball.radius);
}

// A bit for each of up to 32 boids that is inside a ball.
fn mark(first: u32, count: u32, ball: Ball) -> u32 {
    var marks = 0u;
    var bit = 0u;
    while bit < count {
        marks |= (is_inside(first + bit, ball) + 2u * is_inside(first + bit + 1u, ball)) << bit;
        candidates += 2u;
        bit += 2u;
    }
    return marks & ((2u << ((count - 1u) & 31u)) - 1u);
}

// Eight words, which shift so that they stay in registers.
struct Stack {
    top: vec4u,
    bottom: vec4u,
}

fn pushed(stack: Stack, word: u32, is_due: bool) -> Stack {
    let bottom = vec4u(stack.top.w, stack.bottom.xyz);
    return Stack(select(stack.top, vec4u(word, stack.top.xyz), is_due), select(stack.bottom, bottom, is_due));
}

fn popped(stack: Stack, is_due: bool) -> Stack {
    let top = vec4u(stack.top.yzw, stack.bottom.x);
    return Stack(select(stack.top, top, is_due), select(stack.bottom, vec4u(stack.bottom.yzw, 0u), is_due));
}

fn report_if_within(visitor: ptr<function, Visitor>, index: u32, image: Image) {
    let candidate = candidate_at(index, image);
    let offset = candidate.offset;
    let is_neighbor = (candidate.square < neighbor_square) & in_view(offset, candidate.square);
    let is_reported = ANY_NEAREST && has_nearest && is_among_nearest(index);
    if (is_neighbor | (candidate.square < personal_square)) & !is_reported {
        let distance = sqrt(candidate.square);
        avoid(visitor, index, offset, distance);
        if is_neighbor {
            see(visitor, index, offset, distance);
        }
    }
}

fn walk_image(visitor: ptr<function, Visitor>, ball: Ball, image: Image, purpose: u32) {
    let low = block_coords(bounds, ball.center - ball.radius);
    let high = block_coords(bounds, ball.center + ball.radius);
    var coords = low;
    var rows = Rows();
    // It starts with no rows left, so that the loop begins by loading the first block.
    rows.next_yz.y = 1u;
    var run = vec2u();
    var is_done = false;
    while !is_done {
        // For each word of marks, the index of the boid that its lowest bit stands for.
        var firsts = Stack();
        var marks = Stack();
        for (var batches = 0u; !is_done & (marks.bottom.w == 0u) & (batches < MOST_BATCHES); batches++) {
            if run.x >= run.y {
                if rows.next_yz.y > rows.high_yz.y {
                    rows = rows_in(grid.blocks[row_major(coords, bounds.blocks)], ball);
                    coords = next_block(coords, low, high);
                }
                run = next_run(rows, ball);
                rows.next_yz = next_row(rows);
                if purpose == KEEP_NEAREST {
                    budget -= ROW_COST + i32(run.y - run.x);
                    if budget < 0 {
                        return;
                    }
                }
            }
            let found = mark(run.x, min(run.y - run.x, 32u), ball);
            firsts = pushed(firsts, run.x, found != 0u);
            marks = pushed(marks, found, found != 0u);
            run.x += 32u;
            is_done = (run.x >= run.y) & (rows.next_yz.y > rows.high_yz.y) & (coords.z > high.z);
        }
        while marks.top.x != 0u {
            let left = marks.top.x;
            let index = firsts.top.x + countOneBits(~left & (left - 1u));
            if purpose == KEEP_NEAREST {
                keep_if_among_nearest(index, image);
            } else {
                report_if_within(visitor, index, image);
            }
            marks.top.x &= left - 1u;
            firsts = popped(firsts, marks.top.x == 0u);
            marks = popped(marks, marks.top.x == 0u);
        }
    }
}

// Tests every boid within a radius of the eye once, and perhaps a few just beyond it.
fn walk_ball(visitor: ptr<function, Visitor>, exact_radius: f32, purpose: u32) {
    let walls = walls_within(exact_radius);
    var crossed_walls = 0u;
    loop {
        let image = image_across(crossed_walls);
        walk_image(visitor, ball_across(image, exact_radius), image, purpose);
        crossed_walls = next_image(crossed_walls, walls);
        if !WRAP || crossed_walls == 0u {
            return;
        }
    }
}
