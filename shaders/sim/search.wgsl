// The exact neighbor search, shared by steering, links, measures and the hunt.
// The kernel that includes it defines
//   fn see(index: u32, offset: vec3f, distance: f32)     called once for each neighbor
//   fn avoid(index: u32, offset: vec3f, distance: f32)   once for each neighbor or boid in the personal space
// The order of the calls depends only on the sorted state.

@group(0) @binding(1) var<uniform> survey: Survey;
@group(0) @binding(2) var<storage> grid: Grid;
@group(0) @binding(3) var<storage> tree: array<Bounds>;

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

// Two uses may round differently, so nothing may rest on their being equal.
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
// Whether the nearest have been reported already, and so are to be passed over.
var<private> has_nearest: bool;

// The exact test.
fn meet(index: u32, image: Image, purpose: u32) {
    var offset = place_at(index).position - eye.position;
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
        let is_reported = ANY_NEAREST && has_nearest && is_among_nearest(index);
        if (is_neighbor | (square < personal_square)) & !is_reported {
            let distance = sqrt(square);
            avoid(index, offset, distance);
            if is_neighbor {
                see(index, offset, distance);
            }
        }
    }
}

fn walk_run(start: u32, end: u32, image: Image, purpose: u32) {
    candidates += end - start;
    var index = start;
    while index < end { // long
        meet(index, image, purpose);
        index++;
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
        has_nearest = true;
        // Any other boid in the personal space is out of view, or else no nearer than the last neighbor.
        let may_have_others = (unseen_square < personal_square) | (new_reach < personal_space);
        within = select(0.0, personal_space, may_have_others);
    }
    neighbor_square = radius * radius;
    if within > 0.0 {
        walk_ball(within, REPORT_WITHIN);
    }
    return new_reach;
}

fn search_as_steering_does(index: u32) {
    let motion = motion_at(index);
    search(index, place_at(index).position, motion.velocity, motion.tag & SPECIES_MASK, memory_at(index).reach);
}
