// A stable counting sort of the boids by cell: count, (scan), scatter, rank, gather.

struct CountingGrid {
    blocks: array<Block, MAX_BLOCKS>,
    counts: array<atomic<u32>>,
}

struct Key {
    cell: u32,
    // Its turn among the boids of its cell, which differs from run to run.
    arrival: u32,
}

@group(0) @binding(1) var<uniform> survey: Survey;
@group(0) @binding(2) var<storage, read_write> counting: CountingGrid;
@group(0) @binding(3) var<storage> grid: Grid;
@group(0) @binding(4) var<storage, read_write> keys: array<Key>;
// Unsorted indices by cell: in order of arrival, and then in their old order.
@group(0) @binding(5) var<storage, read_write> arrivals: array<u32>;
@group(0) @binding(6) var<storage, read_write> sources: array<u32>;
@group(0) @binding(7) var<storage, read_write> report: Survey;

@group(0) @binding(10) var<storage> places: array<Place>;
@group(0) @binding(11) var<storage> motions: array<Motion>;
@group(0) @binding(12) var<storage> poses: array<Pose>;
@group(0) @binding(20) var<storage, read_write> sorted_places: array<Place>;
@group(0) @binding(21) var<storage, read_write> sorted_motions: array<Motion>;
@group(0) @binding(22) var<storage, read_write> sorted_poses: array<Pose>;

@compute @workgroup_size(WORKGROUP)
fn count(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let position = fold(places[index].position);
    let block = counting.blocks[block_index(survey, position)];
    let cell = block.first_cell + row_major(cell_coords(block, position), block_cells(block));
    keys[index] = Key(cell, atomicAdd(&counting.counts[cell], 1u));
}

@compute @workgroup_size(WORKGROUP)
fn scatter(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let key = keys[index];
    arrivals[grid.starts[key.cell] + key.arrival] = index;
}

// Sums of floats depend on their order, so a run repeats only if the order within each cell does.
@compute @workgroup_size(WORKGROUP)
fn rank(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let cell = keys[index].cell;
    let start = grid.starts[cell];
    let end = grid.starts[cell + 1u];
    var destination = start;
    for (var other = start; other < end; other++) {
        destination += u32(arrivals[other] < index);
    }
    sources[destination] = index;
    if loops_were_cut_short() {
        report.cut_short = 1u;
    }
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
    sorted_places[index] = Place(fold(place.position), place.id);
    sorted_motions[index] = motion;
    sorted_poses[index] = poses[source];
    // The steering kernel has no binding left to report this itself.
    if (motion.tag & CUT_SHORT) != 0u {
        report.cut_short = 1u;
    }
}
