// A stable counting sort of the boids by cell: count, (scan), scatter, rank, gather.

struct CountingGrid {
    blocks: array<Block, MAX_BLOCKS>,
    counts: array<atomic<u32>>,
}

@group(0) @binding(1) var<uniform> survey: Survey;
@group(0) @binding(2) var<storage, read_write> counting: CountingGrid;
@group(0) @binding(3) var<storage> grid: Grid;
@group(0) @binding(4) var<storage, read_write> cells: array<u32>;
// Each boid's turn among those of its cell, which differs from run to run.
@group(0) @binding(5) var<storage, read_write> turns: array<u32>;
// Unsorted indices by cell: in order of arrival, and then in their old order.
@group(0) @binding(6) var<storage, read_write> arrivals: array<u32>;
@group(0) @binding(7) var<storage, read_write> sources: array<u32>;
@group(0) @binding(8) var<storage, read_write> report: Survey;

@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(21) var<storage> motions: array<Motion>;
@group(0) @binding(22) var<storage> poses: array<Pose>;
@group(0) @binding(23) var<storage> memories: array<Memory>;

@compute @workgroup_size(WORKGROUP)
fn count(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let position = fold(places[index].position);
    let block = counting.blocks[block_index(survey, position)];
    let cell = block.first_cell + row_major(cell_coords(block, position), block_cells(block));
    cells[index] = cell;
    turns[index] = atomicAdd(&counting.counts[cell], 1u);
}

@compute @workgroup_size(WORKGROUP)
fn scatter(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    arrivals[grid.starts[cells[index]] + turns[index]] = index;
}

// Sums of floats depend on their order, so a run repeats only if the order within each cell does.
@compute @workgroup_size(WORKGROUP)
fn rank(thread: Thread) {
    let index = searcher(thread);
    if index >= params.count {
        return;
    }
    let cell = cells[index];
    let start = grid.starts[cell];
    let end = grid.starts[cell + 1u];
    var destination = start;
    var other = start;
    while other < end { // long
        destination += u32(arrivals[other] < index);
        other++;
    }
    sources[destination] = index;
    if loops_were_cut_short() {
        report.cut_short = 1u;
    }
}

// This many steps' lengths from zero, 32 bits can still divide a step into 16 parts.
const RESOLVED_STEPS: f32 = 524288.0;

fn is_resolved(position: vec3f, velocity: vec3f) -> bool {
    let speed = length(velocity);
    return speed == 0.0 || largest(abs(position)) <= RESOLVED_STEPS * params.dt * max(speed, params.slowest_cruise);
}

@compute @workgroup_size(WORKGROUP)
fn gather(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let source = sources[index];
    let place = places[source];
    let motion = motions[source];
    store_place(index, Place(fold(place.position), place.id));
    store_motion(index, motion);
    store_pose(index, poses[source]);
    store_memory(index, memories[source]);
    if !is_resolved(fold(place.position), motion.velocity) {
        report.is_too_far = 1u;
    }
    // The steering kernel has no binding left to report this itself.
    if (motion.tag & CUT_SHORT) != 0u {
        report.cut_short = 1u;
    }
}
