// Counts how many boids a search would test, for a sample of the flock. It tests none, so it is quick however dense.

const PROBES: u32 = 512u;

// In y and z: the widest reach of any species, and that of a group.
@group(0) @binding(4) var<uniform> reaches: vec4f;
// For each probe: the boids of its own cell, those within the two reaches, and those within its own.
@group(0) @binding(5) var<storage, read_write> loads: array<vec4u, PROBES>;
@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(21) var<storage> motions: array<Motion>;

fn see(index: u32, offset: vec3f, distance: f32) {}
fn avoid(index: u32, offset: vec3f, distance: f32) {}

fn load_of(ball: Ball) -> u32 {
    let low = block_coords(survey, ball.center - ball.radius);
    let high = block_coords(survey, ball.center + ball.radius);
    var total = 0u;
    for (var coords = low; coords.z <= high.z; coords = next_block(coords, low, high)) {
        var rows = rows_in(grid.blocks[row_major(coords, survey.blocks)], ball);
        for (; rows.next.y <= rows.high.y; rows.next = next_row(rows)) {
            let run = next_run(rows, ball);
            total += run.y - run.x;
        }
    }
    return total;
}

fn load_within(radius: f32) -> u32 {
    var total = 0u;
    var images = 0u;
    loop {
        total += load_of(ball_across(image_across(images), radius));
        images = next_image(images, walls_within(radius));
        if !WRAP || images == 0u {
            break;
        }
    }
    return total;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let probe = thread_index(thread);
    let stride = max((params.count + PROBES - 1u) / PROBES, 1u);
    var load = vec4u();
    if params.count > 0u {
        let index = sample_index(probe, stride, params.count);
        let species = motions[index].tag & SPECIES_MASK;
        let radius = select(params.species[species].radius, 0.0, params.species[species].nearest > 0u);
        var radii = vec4f(0.0, reaches.yz, max(radius, params.species[species].personal_space));
        eye.position = fold(places[index].position);
        for (var turn = 0; turn < 4; turn++) {
            load = vec4u(load.yzw, load_within(radii.x));
            radii = radii.yzwx;
        }
    }
    loads[probe] = select(load, vec4u(params.count), loops_were_cut_short());
}
