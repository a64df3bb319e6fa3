// Sums over all boids. Each workgroup leaves a part, and the CPU adds the parts.

const MOST_PARTS: u32 = 32u;

struct Sums {
    // Of the heading, and the speed.
    motion: Total,
    // Of (unit vector from the centroid) x (heading), and the distance to the nearest.
    spin: Total,
    // Only with evolution.
    weights: Total,
    // Of the neighbors, the groups, and the searches cut short.
    counts: Total,
    // The same in every part: the count, and how many were eaten, starved and born.
    ledger: vec4u,
    @size(16) largest_group: u32,
}

@group(0) @binding(1) var<storage, read_write> parts: array<Sums, MOST_PARTS>;
// Of the positions, and then of the offsets from their mean, which make up what that lost in rounding.
@group(0) @binding(2) var<storage, read_write> centers: array<array<Total, MOST_PARTS>, 2>;
@group(0) @binding(4) var<uniform> hunt: Hunt;
@group(0) @binding(6) var<storage> sizes: array<u32>;
@group(0) @binding(7) var<storage> nearest_distances: array<f32>;
@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(21) var<storage> motions: array<Motion>;
@group(0) @binding(22) var<storage> poses: array<Pose>;
@group(0) @binding(24) var<storage> lives: array<vec4u>;

var<workgroup> largest_group: atomic<u32>;

fn center(parts: u32, round: u32) -> vec3f {
    var total = Total();
    for (var part = 0u; part < parts; part++) {
        total = plus(total, centers[round][part]);
    }
    return value_of(total).xyz / f32(max(params.count, 1u));
}

fn sum_offsets_from(origin: vec3f, round: u32, thread: Thread, lane: u32, parts: u32) {
    var total = Total();
    for (var index = thread_index(thread); index < params.count; index += parts * WORKGROUP) {
        total = plus(total, total_of(vec4f(places[index].position - origin, 0.0)));
    }
    total = pooled(total, lane);
    if lane == 0u {
        centers[round][thread_index(thread) / WORKGROUP] = total;
    }
}

@compute @workgroup_size(WORKGROUP)
fn sum_positions(thread: Thread, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
    sum_offsets_from(vec3f(), 0u, thread, lane, groups.x);
}

@compute @workgroup_size(WORKGROUP)
fn sum_offsets(thread: Thread, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
    sum_offsets_from(center(groups.x, 0u), 1u, thread, lane, groups.x);
}

@compute @workgroup_size(WORKGROUP)
fn sum_all(thread: Thread, @builtin(local_invocation_index) lane: u32, @builtin(num_workgroups) groups: vec3u) {
    let origin = center(groups.x, 0u);
    let centroid = center(groups.x, 1u);
    var sums = Sums();
    for (var index = thread_index(thread); index < params.count; index += groups.x * WORKGROUP) {
        let motion = motions[index];
        let heading = unit_or(motion.velocity, vec3f());
        let offset = (places[index].position - origin) - centroid;
        // A boid that is at the centroid but for a total's unit has no direction from it.
        let outward = select(vec3f(), unit_or(offset, vec3f()), largest(abs(offset)) > 1e-11);
        let genes = unpack_life(lives[min(index, arrayLength(&lives) - 1u)]).genes;
        let cut_short = (motion.tag & CUT_SHORT) | sizes[arrayLength(&sizes) - 1u];
        sums.motion = plus(sums.motion, total_of(vec4f(heading, length(motion.velocity))));
        sums.spin = plus(sums.spin, total_of(vec4f(cross(outward, heading), nearest_distances[index])));
        sums.weights = plus(sums.weights, total_of(genes * params.species[motion.tag & SPECIES_MASK].weights));
        sums.counts = plus(sums.counts, total_of(vec4f(vec4u(poses[index].neighbors, min(sizes[index], 1u), cut_short, 0u))));
        sums.largest_group = max(sums.largest_group, sizes[index]);
    }
    atomicMax(&largest_group, sums.largest_group);
    sums.motion = pooled(sums.motion, lane);
    sums.spin = pooled(sums.spin, lane);
    sums.weights = pooled(sums.weights, lane);
    sums.counts = pooled(sums.counts, lane);
    if lane == 0u {
        sums.ledger = vec4u(hunt.count, hunt.eaten, hunt.starved, hunt.born);
        sums.largest_group = atomicLoad(&largest_group);
        parts[thread_index(thread) / WORKGROUP] = sums;
    }
}
