// Walks the grid under a ball. A cheap test marks the boids inside it, row by row, and they are met afterwards in one
// loop. Threads that run in step then wait on each other once, rather than at every row.

// Boids tested so far. A kernel that never reads this does not pay for it.
var<private> candidates: u32;

// Work left, in boids tested, before a search for the nearest gives up on the grid.
var<private> budget: i32;
const ROW_COST: i32 = 4;

// Marked in a row. With no bound, each thread that finds little would in turn hold up all those in step with it.
const MOST_WORDS: u32 = 16u;

struct Ball {
    center: vec3f,
    radius: f32,
}

// The rows of one block that a ball touches. None is left once `next` is past `high`.
struct Rows {
    block: Block,
    low: u32,
    high: vec2u,
    next: vec2u,
    // The ball's center, in cells along y and z, and their size.
    center: vec2f,
    size: vec2f,
}

fn rows_in(block: Block, ball: Ball) -> Rows {
    let low = cell_coords(block, ball.center - ball.radius).yz;
    let high = cell_coords(block, ball.center + ball.radius).yz;
    // The outer cells reach to infinity, so a center beyond them counts as on their edge.
    let center = clamp(((ball.center - block.origin) * block.scale).yz, vec2f(), vec2f(block_cells(block).yz));
    return Rows(block, low.x, high, low, center, 1.0 / block.scale.yz);
}

// Where the boids start and end in the chord that the ball cuts from the next row.
fn next_run(rows: Rows, ball: Ball) -> vec2u {
    let block = rows.block;
    let cells = block_cells(block);
    let gap = max(abs(vec2f(rows.next) + 0.5 - rows.center) - 0.501, vec2f()) * rows.size;
    let chord_square = ball.radius * ball.radius - dot(gap, gap);
    let chord = sqrt(max(chord_square, 0.0));
    let ends = (ball.center.x + vec2f(-chord, chord) - block.origin.x) * block.scale.x;
    let row_start = block.first_cell + row_major(vec3u(0u, rows.next), cells);
    let run = row_start + whole(clamp(ends, vec2f(), vec2f(f32(cells.x - 1u))).xyy).xy;
    let start = grid.starts[run.x];
    return vec2u(start, select(start, grid.starts[run.y + 1u], chord_square >= 0.0));
}

fn next_row(rows: Rows) -> vec2u {
    return select(rows.next + vec2u(1u, 0u), vec2u(rows.low, rows.next.y + 1u), rows.next.x >= rows.high.x);
}

fn is_inside(index: u32, ball: Ball) -> u32 {
    return u32(square_length(place_at(index).position - ball.center) <= ball.radius * ball.radius);
}

// A bit for each of up to 32 boids that is inside a ball.
fn mark(first: u32, count: u32, ball: Ball) -> u32 {
    var marks = 0u;
    var bit = 0u;
    while bit < count { // long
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

fn next_block(coords: vec3u, low: vec3u, high: vec3u) -> vec3u {
    let row_done = coords.x >= high.x;
    let layer_done = row_done & (coords.y >= high.y);
    return select(coords + vec3u(1u, u32(row_done), u32(layer_done)), low, vec3(row_done, layer_done, false));
}

fn walk_image(ball: Ball, image: Image, purpose: u32) {
    let low = block_coords(survey, ball.center - ball.radius);
    let high = block_coords(survey, ball.center + ball.radius);
    var coords = low;
    var rows = Rows();
    rows.next.y = 1u;
    var run = vec2u();
    var is_done = false;
    while !is_done {
        var firsts = Stack();
        var marks = Stack();
        for (var words = 0u; !is_done & (marks.bottom.w == 0u) & (words < MOST_WORDS); words++) {
            if run.x >= run.y {
                if rows.next.y > rows.high.y {
                    rows = rows_in(grid.blocks[row_major(coords, survey.blocks)], ball);
                    coords = next_block(coords, low, high);
                }
                run = next_run(rows, ball);
                rows.next = next_row(rows);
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
            is_done = (run.x >= run.y) & (rows.next.y > rows.high.y) & (coords.z > high.z);
        }
        while marks.top.x != 0u { // long
            let left = marks.top.x;
            meet(firsts.top.x + countOneBits(~left & (left - 1u)), image, purpose);
            marks.top.x &= left - 1u;
            firsts = popped(firsts, marks.top.x == 0u);
            marks = popped(marks, marks.top.x == 0u);
        }
    }
}

// About the eye, and wider by more than rounding can take away.
fn ball_across(image: Image, radius: f32) -> Ball {
    let center = eye.position - image.shift;
    return Ball(center, radius * 1.0001 + 4e-7 * largest(abs(center) + abs(image.shift)));
}

// Meets every boid within a radius of the eye once, and perhaps a few just beyond it.
fn walk_ball(exact_radius: f32, purpose: u32) {
    let walls = walls_within(exact_radius);
    var images = 0u;
    loop {
        let image = image_across(images);
        walk_image(ball_across(image, exact_radius), image, purpose);
        images = next_image(images, walls);
        if !WRAP || images == 0u {
            return;
        }
    }
}
