// Sums over all boids, in a fixed order. Each workgroup leaves a part, and the CPU adds the parts.

const PARTS: u32 = 32u;

struct Sums {
    heading: vec3f,
    speed: f32,
    // Of (unit vector from the centroid) x (heading).
    spin: vec3f,
    neighbors: f32,
    nearest_distance: f32,
    groups: u32,
    largest_group: u32,
    cut_short: u32,
    // Only with evolution.
    weights: vec4f,
    // The same in every part: the count, and how many were eaten, starved and born.
    ledger: vec4u,
}

@group(0) @binding(1) var<storage, read_write> parts: array<Sums, PARTS>;
// Offsets from the first boid, which keeps the sums small wherever the flock is.
@group(0) @binding(2) var<storage, read_write> offset_parts: array<vec4f, PARTS>;
@group(0) @binding(4) var<uniform> hunt: Hunt;
@group(0) @binding(6) var<storage> sizes: array<u32>;
@group(0) @binding(7) var<storage> nearest_distances: array<f32>;
@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(21) var<storage> motions: array<Motion>;
@group(0) @binding(22) var<storage> poses: array<Pose>;
@group(0) @binding(24) var<storage> lives: array<vec4u>;

var<workgroup> lane_offsets: array<vec3f, WORKGROUP>;
var<workgroup> lane_sums: array<Sums, WORKGROUP>;

fn offset_of(index: u32) -> vec3f {
    return places[index].position - places[0].position;
}

@compute @workgroup_size(WORKGROUP)
fn sum_offsets(thread: Thread, @builtin(local_invocation_index) lane: u32) {
    var sum = vec3f();
    for (var index = thread_index(thread); index < params.count; index += PARTS * WORKGROUP) {
        sum += offset_of(index);
    }
    lane_offsets[lane] = sum;
    workgroupBarrier();
    if lane == 0u {
        for (var other = 1u; other < WORKGROUP; other++) {
            sum += lane_offsets[other];
        }
        offset_parts[thread_index(thread) / WORKGROUP] = vec4f(sum, 0.0);
    }
}

fn add(a: Sums, b: Sums) -> Sums {
    return Sums(
        a.heading + b.heading,
        a.speed + b.speed,
        a.spin + b.spin,
        a.neighbors + b.neighbors,
        a.nearest_distance + b.nearest_distance,
        a.groups + b.groups,
        max(a.largest_group, b.largest_group),
        a.cut_short | b.cut_short,
        a.weights + b.weights,
        a.ledger | b.ledger,
    );
}

fn of_boid(index: u32, centroid: vec3f) -> Sums {
    let motion = motions[index];
    let heading = unit_or(motion.velocity, vec3f());
    let spin = cross(unit_or(offset_of(index) - centroid, vec3f()), heading);
    let neighbors = f32(poses[index].neighbors);
    let size = sizes[index];
    let cut_short = motion.tag & CUT_SHORT;
    let genes = unpack_life(lives[min(index, arrayLength(&lives) - 1u)]).genes;
    let weights = genes * params.species[motion.tag & SPECIES_MASK].weights;
    let speed = length(motion.velocity);
    return Sums(heading, speed, spin, neighbors, nearest_distances[index], u32(size > 0u), size, cut_short, weights, vec4u());
}

@compute @workgroup_size(WORKGROUP)
fn sum_all(thread: Thread, @builtin(local_invocation_index) lane: u32) {
    var centroid = vec3f();
    for (var part = 0u; part < PARTS; part++) {
        centroid += offset_parts[part].xyz;
    }
    centroid /= f32(max(params.count, 1u));

    var sums = Sums();
    sums.ledger = vec4u(hunt.count, hunt.eaten, hunt.starved, hunt.born);
    sums.cut_short = sizes[arrayLength(&sizes) - 1u];
    for (var index = thread_index(thread); index < params.count; index += PARTS * WORKGROUP) {
        sums = add(sums, of_boid(index, centroid));
    }
    lane_sums[lane] = sums;
    workgroupBarrier();
    if lane == 0u {
        for (var other = 1u; other < WORKGROUP; other++) {
            sums = add(sums, lane_sums[other]);
        }
        parts[thread_index(thread) / WORKGROUP] = sums;
    }
}
