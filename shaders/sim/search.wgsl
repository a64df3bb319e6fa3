// The exact neighbor search, shared by steering, links, measures and the hunt.
// The kernel that includes it defines
//   fn see(index: u32, offset: vec3f, distance: f32)     called once for each neighbor
//   fn avoid(index: u32, offset: vec3f, distance: f32)   once for each neighbor or boid in the personal space
// The order of the calls depends only on the sorted state.

@group(0) @binding(1) var<uniform> survey: Survey;
@group(0) @binding(2) var<storage> grid: Grid;
@group(0) @binding(3) var<storage> tree: array<Bounds>;
@group(0) @binding(10) var<storage> places: array<Place>;
@group(0) @binding(11) var<storage> motions: array<Motion>;

// Whether any species heeds its nearest. Without, the kernel is much smaller.
override ANY_NEAREST: bool = true;

const NOBODY: u32 = 0xffffffffu;
// Farther than any boid, and still finite when squared.
const FAR: f32 = 1e18;

// Who is looking.
struct Eye {
    position: vec3f,
    // Its own place in the sorted state, or NOBODY.
    index: u32,
    velocity: vec3f,
    view: f32,
}

// Two values of `Eye.view`.
const AHEAD: f32 = 0.0;
const ALL_ROUND: f32 = -2.0;

var<private> eye: Eye;

// In a wrapped world each boid is seen in just one copy of it: across the walls that have a bit in `walls`.
struct Image {
    walls: vec3<bool>,
    shift: vec3f,
}

fn image_across(walls: u32) -> Image {
    let across = (vec3u(walls) & vec3u(1u, 2u, 4u)) != vec3u();
    let shift = select(-params.world_size, params.world_size, eye.position > vec3f());
    return Image(across, select(vec3f(), shift, across));
}

// A bit for each axis on which a ball around the eye reaches a wall.
fn walls_within(radius: f32) -> u32 {
    if !WRAP {
        return 0u;
    }
    let reached = abs(eye.position) + radius * 1.001 >= 0.4999 * params.world_size;
    return dot(vec3u(reached), vec3u(1u, 2u, 4u));
}

// Steps through the subsets of `walls`, and comes back to 0 after the last.
fn next_image(image: u32, walls: u32) -> u32 {
    return (image - walls) & walls;
}

// Spelled out so that every use rounds alike, whatever the compiler would fuse.
fn square_length(offset: vec3f) -> f32 {
    return fma(offset.x, offset.x, fma(offset.y, offset.y, offset.z * offset.z));
}

// Needs no square root, and is true at no distance and for an eye at rest.
fn in_view(offset: vec3f, square: f32) -> bool {
    let ahead = dot(offset, eye.velocity);
    return ahead * abs(ahead) >= eye.view * dot(eye.velocity, eye.velocity) * square;
}

// What a walk does with the boids it meets.
const REPORT_WITHIN: u32 = 0u;
const KEEP_NEAREST: u32 = 1u;

// For REPORT_WITHIN: the squares of the view radius and of the personal space.
var<private> neighbor_square: f32;
var<private> personal_square: f32;

fn walk_run(start: u32, end: u32, image: Image, purpose: u32) {
    for (var index = start; index < end; index++) {
        var offset = places[index].position - eye.position;
        var is_other = index != eye.index;
        if WRAP {
            is_other &= all((abs(offset) > 0.5 * params.world_size) == image.walls);
            offset += image.shift;
        }
        let square = select(2.0 * FAR * FAR, square_length(offset), is_other);
        if purpose == KEEP_NEAREST {
            consider(index, offset, square);
        } else {
            let is_neighbor = (square < neighbor_square) & in_view(offset, square);
            if is_neighbor | (square < personal_square) {
                let distance = sqrt(square);
                avoid(index, offset, distance);
                if is_neighbor {
                    see(index, offset, distance);
                }
            }
        }
    }
}

// Work left, in boids tested, before a search for the nearest gives up on the grid.
var<private> budget: i32;
const ROW_COST: i32 = 4;

// Walks the cells of one block that a ball touches, as one run of boids for each row.
fn walk_block(block: Block, center: vec3f, radius: f32, image: Image, purpose: u32) {
    let cells = block_cells(block);
    let low = cell_coords(block, center - radius).yz;
    let high = cell_coords(block, center + radius).yz;
    // The outer cells reach to infinity, so a center beyond them counts as on their edge.
    let inside = clamp(((center - block.origin) * block.scale).yz, vec2f(), vec2f(cells.yz));
    let cell_size = 1.0 / block.scale.yz;
    var row = low;
    while row.y <= high.y {
        let gap = max(abs(vec2f(row) + 0.5 - inside) - 0.501, vec2f()) * cell_size;
        let chord_square = radius * radius - dot(gap, gap);
        let chord = sqrt(max(chord_square, 0.0));
        let ends = (center.x + vec2f(-chord, chord) - block.origin.x) * block.scale.x;
        let row_start = block.first_cell + row_major(vec3u(0u, row), cells);
        let run = row_start + vec2u(clamp(ends, vec2f(), vec2f(f32(cells.x - 1u))));
        let start = grid.starts[run.x];
        let end = select(start, grid.starts[run.y + 1u], chord_square >= 0.0);
        if purpose == KEEP_NEAREST {
            budget -= ROW_COST + i32(end - start);
            if budget < 0 {
                return;
            }
        }
        walk_run(start, end, image, purpose);
        row = select(vec2u(row.x + 1u, row.y), vec2u(low.x, row.y + 1u), row.x == high.x);
    }
}

// Meets every boid within a radius of the eye once, and some beyond it.
fn walk_ball(exact_radius: f32, purpose: u32) {
    let walls = walls_within(exact_radius);
    var images = 0u;
    loop {
        let image = image_across(images);
        let center = eye.position - image.shift;
        // Wider by more than rounding can take away.
        let radius = exact_radius * 1.0001 + 4e-7 * largest(abs(center) + abs(image.shift));
        let low = block_coords(survey, center - radius);
        let high = block_coords(survey, center + radius);
        var coords = low;
        while coords.z <= high.z && (purpose != KEEP_NEAREST || budget >= 0) {
            walk_block(grid.blocks[row_major(coords, survey.blocks)], center, radius, image, purpose);
            let row_done = coords.x == high.x;
            let layer_done = row_done && coords.y == high.y;
            coords += vec3u(1u, u32(row_done), u32(layer_done));
            coords = select(coords, low, vec3(row_done, layer_done, false));
        }
        images = next_image(images, walls);
        if !WRAP || images == 0u {
            return;
        }
    }
}

// Finds a boid's neighbors by its species' rule. `reach` is the hint that the last search returned, or 0.
fn search(index: u32, position: vec3f, velocity: vec3f, species: u32, reach: f32) -> f32 {
    eye = Eye(position, index, velocity, params.species[species].view);
    let personal_space = params.species[species].personal_space;
    personal_square = personal_space * personal_space;
    var radius = params.species[species].radius;
    var within = max(radius, personal_space);
    var new_reach = 0.0;
    if ANY_NEAREST && params.species[species].nearest > 0u {
        new_reach = see_nearest(params.species[species].nearest, reach);
        radius = 0.0;
        within = select(0.0, personal_space, clear_square < personal_square);
    }
    neighbor_square = radius * radius;
    if within > 0.0 {
        walk_ball(within, REPORT_WITHIN);
    }
    return new_reach;
}
