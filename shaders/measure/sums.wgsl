// Sums over all boids. Each workgroup leaves a part, and the CPU adds the parts.

import package::common::math::{largest, unit_or};
import package::flock::boid::{Motion, SPECIES_MASK};
import package::flock::life::unpack_life;
import package::flock::newest::{lives, places, poses};
import package::flock::params::params;
import package::flock::run_state::run_state;
import package::flock::wrap::{WRAP, circular_mean, sines_round_world, wrap};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::measure::total::{Total, plus, total_of, value_of, workgroup_sum};

const MOST_PARTS: u32 = 32u;

struct Sums {
    // Of the heading, and the speed.
    motion: Total,
    // Of (unit vector from the centroid) x (heading), and the distance to the nearest.
    spin: Total,
    // Only with evolution.
    weights: Total,
    // Of the neighbors, and the groups.
    counts: Total,
    // The same in every part: the count, and how many were eaten, starved and born.
    population: vec4u,
    @size(16) largest_group: u32,
}

var<storage, read_write> parts: array<Sums, MOST_PARTS>;
// The centroid is a rough middle, and the mean of the offsets from that. In a wrapped world the rough middle is the
// circular mean, and POSITIONS holds sines.
const POSITIONS: u32 = 0u;
const COSINES: u32 = 1u;
const OFFSETS: u32 = 2u;
var<storage, read_write> centers: array<array<Total, MOST_PARTS>, 3>;
// At each group's root, its size.
var<storage> sizes: array<u32>;
var<storage> nearest_distances: array<f32>;
// In a flow these are over the ground, unlike the flock's own.
var<storage> motions: array<Motion>;

var<workgroup> largest_group: atomic<u32>;

fn mean_of(summed: u32, parts: u32) -> vec3f {
    var total = Total();
    for (var part = 0u; part < parts; part++) {
        total = plus(total, centers[summed][part]);
    }
    return value_of(total).xyz / f32(max(params.count, 1u));
}

fn rough_middle(parts: u32) -> vec3f {
    if WRAP {
        return circular_mean(mean_of(POSITIONS, parts), mean_of(COSINES, parts));
    }
    return mean_of(POSITIONS, parts);
}

fn sum(summed: u32, middle: vec3f, thread: Thread, lane: u32, parts: u32) {
    var total = Total();
    for (var index = thread_index(thread); index < params.count; index += parts * WORKGROUP) {
        var term = wrap(places[index].position - middle);
        if WRAP && summed != OFFSETS {
            term = sines_round_world(term, select(0.0, 0.25, summed == COSINES));
        }
        total = plus(total, total_of(vec4f(term, 0.0)));
    }
    total = workgroup_sum(total, lane);
    if lane == 0u {
        centers[summed][thread_index(thread) / WORKGROUP] = total;
    }
}

@compute @workgroup_size(WORKGROUP)
fn sum_positions(thread: Thread, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
    sum(POSITIONS, vec3f(), thread, lane, groups.x);
    if WRAP {
        sum(COSINES, vec3f(), thread, lane, groups.x);
    }
}

@compute @workgroup_size(WORKGROUP)
fn sum_offsets(thread: Thread, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
    sum(OFFSETS, rough_middle(groups.x), thread, lane, groups.x);
}

@compute @workgroup_size(WORKGROUP)
fn sum_all(thread: Thread, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
    let middle = rough_middle(groups.x);
    let centroid = mean_of(OFFSETS, groups.x);
    var sums = Sums();
    for (var index = thread_index(thread); index < params.count; index += groups.x * WORKGROUP) {
        let motion = motions[index];
        let heading = unit_or(motion.velocity, vec3f());
        let offset = wrap(wrap(places[index].position - middle) - centroid);
        // A boid that is at the centroid but for a total's unit has no direction from it.
        let outward = select(vec3f(), unit_or(offset, vec3f()), largest(abs(offset)) > 1e-11);
        let genes = unpack_life(lives[min(index, arrayLength(&lives) - 1u)]).genes;
        sums.motion = plus(sums.motion, total_of(vec4f(heading, length(motion.velocity))));
        sums.spin = plus(sums.spin, total_of(vec4f(cross(outward, heading), nearest_distances[index])));
        sums.weights = plus(sums.weights, total_of(genes * params.species[motion.tag & SPECIES_MASK].weights));
        sums.counts = plus(sums.counts, total_of(vec4f(vec4u(poses[index].neighbors, min(sizes[index], 1u), 0u, 0u))));
        sums.largest_group = max(sums.largest_group, sizes[index]);
    }
    atomicMax(&largest_group, sums.largest_group);
    sums.motion = workgroup_sum(sums.motion, lane);
    sums.spin = workgroup_sum(sums.spin, lane);
    sums.weights = workgroup_sum(sums.weights, lane);
    sums.counts = workgroup_sum(sums.counts, lane);
    if lane == 0u {
        sums.population = vec4u(run_state.count, run_state.eaten, run_state.starved, run_state.born);
        sums.largest_group = atomicLoad(&largest_group);
        parts[thread_index(thread) / WORKGROUP] = sums;
    }
}
