// Each boid's distance to the nearest, and its DBSCAN group, with the simulation's own search.
// Groups are trees of core boids in which a parent always has the lower index.

struct Grouping {
    distance: f32,
    least: u32,
}

@group(0) @binding(4) var<uniform> grouping: Grouping;
// NOBODY for a boid that is not a core.
@group(0) @binding(5) var<storage, read_write> parents: array<atomic<u32>>;
// At each root, its group's size. One more at the end is set if a search was cut short.
@group(0) @binding(6) var<storage, read_write> sizes: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> nearest_distances: array<f32>;
// For coloring: each boid's root, and then its group's lowest id. `sizes` holds that id, inverted, in between.
@group(0) @binding(8) var<storage, read_write> names: array<u32>;
@group(0) @binding(9) var<storage, read_write> report: Survey;

const COUNTING: u32 = 0u;
const JOINING: u32 = 1u;
const SEEKING_CORE: u32 = 2u;

var<private> task: u32;
var<private> counted: u32;
// A boid of its group, as near the root as is known.
var<private> member: u32;
var<private> core_distance: f32;

// Halves the path as it goes.
fn root_of(start: u32) -> u32 {
    var node = start;
    var parent = atomicLoad(&parents[node]);
    while parent != node {
        let grandparent = atomicLoad(&parents[parent]);
        if grandparent != parent {
            atomicMin(&parents[node], grandparent);
        }
        node = parent;
        parent = grandparent;
    }
    return node;
}

// Needs no lock: a thread that finds a root taken by another goes on to join that other's group too.
fn join(one: u32, other: u32) -> u32 {
    var pair = vec2u(root_of(one), root_of(other));
    while pair.x != pair.y {
        let low = min(pair.x, pair.y);
        let high = max(pair.x, pair.y);
        let before = atomicMin(&parents[high], low);
        pair = vec2u(low, select(before, low, before == high));
    }
    return pair.x;
}

fn see(index: u32, offset: vec3f, distance: f32) {
    if task == COUNTING {
        counted++;
    } else if task == JOINING && index < eye.index {
        let parent = atomicLoad(&parents[index]);
        if parent != NOBODY && parent != member {
            member = join(member, parent);
        }
    } else if task == SEEKING_CORE && distance <= core_distance && atomicLoad(&parents[index]) != NOBODY {
        // A tie goes to the lower id, whatever order the boids are in.
        if distance < core_distance || place_at(index).id < place_at(member).id {
            member = index;
            core_distance = distance;
        }
    }
}

fn avoid(index: u32, offset: vec3f, distance: f32) {}

fn look_from(index: u32) {
    eye = Eye(place_at(index).position, index, vec3f(), ALL_ROUND);
}

fn walk_group_distance(new_task: u32) {
    task = new_task;
    // The next float up, since DBSCAN takes in those at exactly the distance.
    neighbor_square = bitcast<f32>(bitcast<u32>(grouping.distance * grouping.distance) + 1u);
    walk_ball(grouping.distance, REPORT_WITHIN);
    report_if_cut_short();
}

fn report_if_cut_short() {
    if loops_were_cut_short() {
        atomicStore(&sizes[arrayLength(&sizes) - 1u], 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn find_nearest(thread: Thread) {
    let index = searcher(thread);
    if index >= params.count {
        return;
    }
    look_from(index);
    nearest_distances[index] = see_nearest(1u, 0.0);
    report_if_cut_short();
}

@compute @workgroup_size(WORKGROUP)
fn find_cores(thread: Thread) {
    let index = searcher(thread);
    if index >= params.count {
        return;
    }
    look_from(index);
    counted = 1u;
    walk_group_distance(COUNTING);
    atomicStore(&parents[index], select(NOBODY, index, counted >= grouping.least));
    atomicStore(&sizes[index], 0u);
}

@compute @workgroup_size(WORKGROUP)
fn join_cores(thread: Thread) {
    let index = searcher(thread);
    if index >= params.count || atomicLoad(&parents[index]) == NOBODY {
        return;
    }
    look_from(index);
    member = index;
    walk_group_distance(JOINING);
}

// A boid that is not a core belongs to the nearest core in reach, if there is one.
fn group_of(index: u32) -> u32 {
    member = atomicLoad(&parents[index]);
    if member == NOBODY {
        look_from(index);
        core_distance = FAR;
        walk_group_distance(SEEKING_CORE);
    }
    if member == NOBODY {
        return NOBODY;
    }
    return root_of(member);
}

@compute @workgroup_size(WORKGROUP)
fn count_members(thread: Thread) {
    if searcher(thread) >= params.count {
        return;
    }
    let root = group_of(searcher(thread));
    if root != NOBODY {
        atomicAdd(&sizes[root], 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn find_names(thread: Thread) {
    let index = searcher(thread);
    if index >= params.count {
        return;
    }
    let root = group_of(index);
    names[index] = root;
    if root != NOBODY {
        atomicMax(&sizes[root], ~place_at(index).id);
    }
}

@compute @workgroup_size(WORKGROUP)
fn spread_names(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count && names[index] != NOBODY {
        names[index] = ~atomicLoad(&sizes[names[index]]);
    }
    if index == 0u && atomicLoad(&sizes[arrayLength(&sizes) - 1u]) != 0u {
        report.cut_short = 1u;
    }
}
