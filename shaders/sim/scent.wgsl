// The pheromone, after each step: release, spread, publish.

// Whole numbers, so that the order of the threads cannot matter.
const PARTS_OF_A_DOSE: f32 = 16.0;

struct Cell {
    level: f32,
    doses: atomic<u32>,
}

@group(0) @binding(1) var<storage, read_write> cells: array<Cell>;
@group(0) @binding(2) var published: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(3) var earlier: texture_2d<u32>;
@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(23) var<storage> memories: array<Memory>;

// Only a fright past what the smell itself can give releases any, or a panic would feed itself for ever.
@compute @workgroup_size(WORKGROUP)
fn release(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let dose = (memories[index].fright - SMELLED_FRIGHT) / (1.0 - SMELLED_FRIGHT);
    let cell = scent_cell(places[index].position);
    if dose > 0.0 && cell != OUT_OF_SCENT {
        atomicAdd(&cells[cell].doses, u32(round(PARTS_OF_A_DOSE * dose)));
    }
}

// Past a wall it is the cell itself, so that nothing flows through.
fn next_cell(index: u32, way: vec3i) -> u32 {
    let size = vec3i(params.scent.cells);
    let cell = vec3i(scent_coords(params.scent, index)) + way;
    return scent_index(params.scent, vec3u(select(clamp(cell, vec3i(), size - 1), (cell + size) % size, WRAP)));
}

fn earlier_level(index: u32) -> f32 {
    return bitcast<f32>(textureLoad(earlier, texel_of(index), 0).w);
}

fn axis_way(axis: i32) -> vec3i {
    return vec3i(vec3(axis) == vec3(0, 1, 2));
}

@compute @workgroup_size(WORKGROUP)
fn spread(thread: Thread) {
    let index = thread_index(thread);
    if index >= arrayLength(&cells) {
        return;
    }
    let own = earlier_level(index);
    var level = own + params.scent_dose * f32(atomicExchange(&cells[index].doses, 0u)) / PARTS_OF_A_DOSE;
    for (var axis = 0; axis < 3; axis++) {
        let around = earlier_level(next_cell(index, axis_way(axis))) + earlier_level(next_cell(index, -axis_way(axis)));
        level += dot(params.scent_diffusion, vec3f(axis_way(axis))) * (around - 2.0 * own);
    }
    level *= params.scent_kept;
    // Far too faint to smell, and soon too small for a float.
    cells[index].level = select(0.0, level, level > 1e-9 * params.scent.threshold);
}

// Its gradient and its level.
@compute @workgroup_size(WORKGROUP)
fn publish(thread: Thread) {
    let index = thread_index(thread);
    if index >= arrayLength(&cells) {
        return;
    }
    var gradient = vec3f();
    for (var axis = 0; axis < 3; axis++) {
        let rise = cells[next_cell(index, axis_way(axis))].level - cells[next_cell(index, -axis_way(axis))].level;
        gradient += vec3f(axis_way(axis)) * rise / params.scent.side;
    }
    textureStore(published, texel_of(index), bitcast<vec4u>(vec4f(gradient, cells[index].level)));
}
