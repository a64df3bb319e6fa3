// Walks the grid under a ball, row by row. It has three forms, which meet the same boids in the same order.
//
// In one phase, each boid gets the exact test as it is read. That reads the least, which is what a GPU wants.
// In two phases, a cheap test first marks the boids inside the ball, a bit each, and then one loop gives the marked
// boids the exact test. Threads that run in lockstep thus wait for each other once, and not at every row. That suits a
// software adapter, which runs both sides of every branch.
// By subgroups, the threads that run in lockstep all read the same boid at once, so no read is scattered. But each must
// wait through the boids that only the others need.

import package::flock::bounds::bounds;
import package::flock::sorted::place_at;
import package::flock::wrap::WRAP;
import package::search::eye::{
    Image, candidate_at, candidates, image_across, in_view, next_image, square_length, walls_within,
};
import package::search::grid::{block_coords, grid, row_major};
import package::search::rows::{Ball, Rows, ball_across, next_block, next_row, next_run, rows_in};
import package::search::slots::{is_among_nearest, keep_if_among_nearest};
import package::search::tree::{LONG_RUN, first_part_in_ball};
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
// A radius that is guessed from the size of the cells is far too wide in a crowded one, so there it gives up at once.
var<private> is_radius_guessed: bool;
const ROW_COST: u32 = 4u;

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
        let at = first + bit;
        let pair = is_inside(at, ball) + 2u * is_inside(at + 1u, ball);
        let next_pair = is_inside(at + 2u, ball) + 2u * is_inside(at + 3u, ball);
        marks |= (pair + 4u * next_pair) << bit;
        candidates += 4u;
        bit += 4u;
    }
    return marks & ((2u << ((count - 1u) & 31u)) - 1u);
}

// Eight words, which shift so that they stay in registers.
struct Queue {
    front: vec4u,
    back: vec4u,
}

fn with_word_at(queue: Queue, place: u32, word: u32) -> Queue {
    let front = select(queue.front, vec4u(word), vec4u(place) == vec4u(0u, 1u, 2u, 3u));
    return Queue(front, select(queue.back, vec4u(word), vec4u(place) == vec4u(4u, 5u, 6u, 7u)));
}

fn popped(queue: Queue, is_due: bool) -> Queue {
    let front = vec4u(queue.front.yzw, queue.back.x);
    return Queue(select(queue.front, front, is_due), select(queue.back, vec4u(queue.back.yzw, 0u), is_due));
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

fn meet(visitor: ptr<function, Visitor>, index: u32, image: Image, purpose: u32) {
    if purpose == KEEP_NEAREST {
        keep_if_among_nearest(index, image);
    } else {
        report_if_within(visitor, index, image);
    }
}

// How far a walk has come.
struct Cursor {
    // The first and last of the blocks under the ball, and the next.
    low: vec3u,
    high: vec3u,
    coords: vec3u,
    rows: Rows,
    // What is left of the present run.
    run: vec2u,
    // Whether it was long, so that the tree is asked which parts of it to test.
    is_long: bool,
}

fn cursor_at_start(ball: Ball) -> Cursor {
    let low = block_coords(bounds, ball.center - ball.radius);
    var rows = Rows();
    // It starts with no rows left, so that the first batch loads the first block.
    rows.next_yz.y = 1u;
    return Cursor(low, block_coords(bounds, ball.center + ball.radius), low, rows, vec2u(), false);
}

fn is_at_end(cursor: Cursor, purpose: u32) -> bool {
    let has_no_rows = (cursor.rows.next_yz.y > cursor.rows.high_yz.y) & (cursor.coords.z > cursor.high.z);
    return ((cursor.run.x >= cursor.run.y) & has_no_rows) | ((purpose == KEEP_NEAREST) & (budget < 0));
}

// The first of the next boids to test, and their number, which is from 0 to 32.
fn next_batch(cursor: ptr<function, Cursor>, ball: Ball, purpose: u32) -> vec2u {
    var run = (*cursor).run;
    var work = 0u;
    if run.x >= run.y {
        if (*cursor).rows.next_yz.y > (*cursor).rows.high_yz.y {
            (*cursor).rows = rows_in(grid.blocks[row_major((*cursor).coords, bounds.blocks)], ball);
            (*cursor).coords = next_block((*cursor).coords, (*cursor).low, (*cursor).high);
        }
        run = next_run((*cursor).rows, ball);
        (*cursor).rows.next_yz = next_row((*cursor).rows);
        (*cursor).is_long = run.y - run.x > LONG_RUN;
        work = ROW_COST + select(run.y - run.x, 0u, (*cursor).is_long & !is_radius_guessed);
    }
    var part = run;
    if (*cursor).is_long {
        part = first_part_in_ball(run, ball);
        work += part.y - part.x;
    }
    var count = min(part.y - part.x, 32u);
    if purpose == KEEP_NEAREST {
        budget -= i32(work);
        count = select(count, 0u, budget < 0);
    }
    (*cursor).run = vec2u(part.x + count, run.y);
    return vec2u(part.x, count);
}

@if(ONE_PHASE)
fn walk_image(visitor: ptr<function, Visitor>, ball: Ball, image: Image, purpose: u32) {
    var cursor = cursor_at_start(ball);
    while !is_at_end(cursor, purpose) {
        let batch = next_batch(&cursor, ball, purpose);
        candidates += batch.y;
        for (var index = batch.x; index < batch.x + batch.y; index++) {
            meet(visitor, index, image, purpose);
        }
    }
}

@if(TWO_PHASES)
fn walk_image(visitor: ptr<function, Visitor>, ball: Ball, image: Image, purpose: u32) {
    var cursor = cursor_at_start(ball);
    var is_done = false;
    while !is_done {
        // For each word of marks, the index of the boid that its lowest bit stands for.
        var firsts = Queue();
        var marks = Queue();
        var words = 0u;
        for (var batches = 0u; !is_done & (words < 8u) & (batches < MOST_BATCHES); batches++) {
            let batch = next_batch(&cursor, ball, purpose);
            let found = mark(batch.x, batch.y, ball);
            firsts = with_word_at(firsts, words, batch.x);
            marks = with_word_at(marks, words, found);
            words += u32(found != 0u);
            is_done = is_at_end(cursor, purpose);
        }
        while marks.front.x != 0u {
            let left = marks.front.x;
            meet(visitor, firsts.front.x + countOneBits(~left & (left - 1u)), image, purpose);
            marks.front.x &= left - 1u;
            firsts = popped(firsts, marks.front.x == 0u);
            marks = popped(marks, marks.front.x == 0u);
        }
    }
}

// It is exact whichever threads take part in each of the two reductions, since a thread always takes part in its own.
@if(SUBGROUPS)
fn walk_image(visitor: ptr<function, Visitor>, ball: Ball, image: Image, purpose: u32) {
    var cursor = cursor_at_start(ball);
    // The start and the end of what is left of this thread's batch.
    var left = vec2u();
    var needs_batch = true;
    while !needs_batch || !is_at_end(cursor, purpose) {
        if needs_batch {
            let batch = next_batch(&cursor, ball, purpose);
            left = batch.x + vec2u(0u, batch.y);
        }
        // The earliest batch, and those of the other threads in the same row.
        let start = subgroupMin(left.x);
        let end = subgroupMax(select(start, left.y, left.x < start + 32u));
        candidates += end - start;
        for (var index = start; index < end; index++) {
            if (index >= left.x) & (index < left.y) {
                meet(visitor, index, image, purpose);
            }
        }
        left.x = max(left.x, end);
        needs_batch = left.y <= end;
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
