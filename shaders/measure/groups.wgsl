// Finds the groups by DBSCAN. A core boid has enough others within a distance. Cores that are within that distance of
// each other are in one group, and any other boid is in the group of the nearest core within it.
//
// The groups are a union-find forest over the cores, in which a parent always has a lower index than its child.

import package::flock::params::{params, sliced_thread_index};
import package::flock::sorted::place_at;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::search::eye::{ALL_ROUND, Eye, FAR, NOBODY, eye};
import package::search::walk_ball::{REPORT_WITHIN, neighbor_square, walk_ball};

struct Grouping {
    distance: f32,
    // The fewest boids within the distance, itself included, that make a boid a core.
    least: u32,
}

var<uniform> grouping: Grouping;
// NOBODY for a boid that is not a core.
var<storage, read_write> parents: array<atomic<u32>>;
// At each root, its group's size. While groups are being named, it holds the group's lowest id instead, inverted.
var<storage, read_write> sizes: array<atomic<u32>>;
// For coloring: first each boid's root, and in the end its group's lowest id.
var<storage, read_write> names: array<u32>;

const COUNTING: u32 = 0u;
const JOINING: u32 = 1u;
const SEEKING_CORE: u32 = 2u;

struct Visitor {
    // One of the three above.
    task: u32,
    counted: u32,
    // A boid of its group, as near the root as is known.
    member: u32,
    core_distance: f32,
}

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

fn see(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {
    let task = (*visitor).task;
    let member = (*visitor).member;
    let core_distance = (*visitor).core_distance;
    if task == COUNTING {
        (*visitor).counted++;
    } else if task == JOINING && index < eye.index {
        let parent = atomicLoad(&parents[index]);
        if parent != NOBODY && parent != member {
            (*visitor).member = join(member, parent);
        }
    } else if task == SEEKING_CORE && distance <= core_distance && atomicLoad(&parents[index]) != NOBODY {
        // A tie goes to the lower id, whatever order the boids are in.
        if distance < core_distance || place_at(index).id < place_at(member).id {
            (*visitor).member = index;
            (*visitor).core_distance = distance;
        }
    }
}

fn avoid(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {}

// Shows a visitor every boid within the group distance of the one at `index`.
fn visit_near(index: u32, start: Visitor) -> Visitor {
    eye = Eye(place_at(index).position, index, vec3f(), ALL_ROUND);
    // The next float up, since DBSCAN takes in those at exactly the distance.
    neighbor_square = bitcast<f32>(bitcast<u32>(grouping.distance * grouping.distance) + 1u);
    var visitor = start;
    walk_ball(&visitor, grouping.distance, REPORT_WITHIN);
    return visitor;
}

@compute @workgroup_size(WORKGROUP)
fn find_cores(thread: Thread) {
    let index = sliced_thread_index(thread);
    if index >= params.count {
        return;
    }
    let counted = visit_near(index, Visitor(COUNTING, 1u, NOBODY, 0.0)).counted;
    atomicStore(&parents[index], select(NOBODY, index, counted >= grouping.least));
    atomicStore(&sizes[index], 0u);
}

@compute @workgroup_size(WORKGROUP)
fn join_cores(thread: Thread) {
    let index = sliced_thread_index(thread);
    if index >= params.count || atomicLoad(&parents[index]) == NOBODY {
        return;
    }
    visit_near(index, Visitor(JOINING, 0u, index, 0.0));
}

// The root of a boid's group, or NOBODY.
fn group_of(index: u32) -> u32 {
    var member = atomicLoad(&parents[index]);
    if member == NOBODY {
        member = visit_near(index, Visitor(SEEKING_CORE, 0u, NOBODY, FAR)).member;
    }
    if member == NOBODY {
        return NOBODY;
    }
    return root_of(member);
}

// A workgroup's boids are neighbors, and mostly of one group. It counts those itself, so that the whole flock does not
// queue for one counter.
var<workgroup> first_root: u32;
var<workgroup> in_first_group: atomic<u32>;

@compute @workgroup_size(WORKGROUP)
fn count_members(thread: Thread, @builtin(local_invocation_index) lane: u32) {
    var root = NOBODY;
    if sliced_thread_index(thread) < params.count {
        root = group_of(sliced_thread_index(thread));
    }
    if lane == 0u {
        first_root = root;
    }
    workgroupBarrier();
    if root == first_root {
        atomicAdd(&in_first_group, 1u);
    } else if root != NOBODY {
        atomicAdd(&sizes[root], 1u);
    }
    workgroupBarrier();
    if lane == 0u && root != NOBODY {
        atomicAdd(&sizes[root], atomicLoad(&in_first_group));
    }
}

@compute @workgroup_size(WORKGROUP)
fn find_names(thread: Thread) {
    let index = sliced_thread_index(thread);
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
}
