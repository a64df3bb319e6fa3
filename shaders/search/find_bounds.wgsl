// Finds where the flock is from a small sample, and lays the grid's blocks over it.
// One workgroup, a thread for each sample.

import package::flock::bounds_mut::bounds;
import package::flock::newest::{motions, places};
import package::flock::params::params;
import package::flock::wrap::{WRAP, circular_mean, sines_round_world, wrap};
import package::gpu::dispatch::WORKGROUP;
import package::search::grid::sample_index;

// Blocks are large, and long in x, because a search that crosses from one to the next costs more.
const BOIDS_PER_BLOCK: f32 = 32768.0;
const BLOCK_SHAPE: vec3f = vec3f(6.0, 1.0, 1.0);
// With the ring, these multiply to MAX_BLOCKS.
const MOST_INNER_BLOCKS: vec3f = vec3f(14.0, 30.0, 30.0);

var<workgroup> positions: array<vec3f, WORKGROUP>;
var<workgroup> velocities: array<vec3f, WORKGROUP>;
// Squared distances from each sample to the nearest other.
var<workgroup> gaps: array<f32, WORKGROUP>;
var<workgroup> median_gap: f32;
// The samples' bounds without the outermost twentieth, and so without strays.
var<workgroup> trimmed: array<array<f32, 3>, 2>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) lane: u32) {
    let samples = min(params.count, WORKGROUP);
    let sampled = lane < samples;
    if sampled {
        let stride = params.count / samples;
        let index = sample_index(lane, stride, params.count) + lane * (params.count % samples) / samples;
        positions[lane] = wrap(places[index].position);
        velocities[lane] = motions[index].velocity;
    }
    workgroupBarrier();
    if sampled {
        rank_position(lane, samples);
    }
    workgroupBarrier();
    if sampled {
        rank_gap(lane, samples);
    }
    workgroupBarrier();
    if lane == 0u {
        lay_blocks(samples);
    }
}

fn rank_position(lane: u32, samples: u32) {
    let own = positions[lane];
    var ranks = vec3u();
    var gap = 1e30;
    for (var other = 0u; other < samples; other++) {
        let position = positions[other];
        ranks += vec3u(select(position < own, position <= own, vec3(other < lane)));
        gap = select(min(gap, dot(position - own, position - own)), gap, other == lane);
    }
    gaps[lane] = gap;
    for (var axis = 0; axis < 3; axis++) {
        if ranks[axis] == samples / 20u {
            trimmed[0][axis] = own[axis];
        }
        if ranks[axis] == samples - 1u - samples / 20u {
            trimmed[1][axis] = own[axis];
        }
    }
}

fn rank_gap(lane: u32, samples: u32) {
    let own = gaps[lane];
    var rank = 0u;
    for (var other = 0u; other < samples; other++) {
        rank += u32(select(gaps[other] < own, gaps[other] <= own, other < lane));
    }
    if rank == samples / 2u {
        median_gap = own;
    }
}

fn lay_blocks(samples: u32) {
    let low = vec3f(trimmed[0][0], trimmed[0][1], trimmed[0][2]);
    let high = vec3f(trimmed[1][0], trimmed[1][1], trimmed[1][2]);
    let middle = 0.5 * (low + high);
    // Widened to take in the trimmed tails of an ordinary flock.
    let extent = 1.6 * (high - low) + 1e-5 * abs(middle) + 1e-6;

    // Among points at random, each has about 6 d^3 to itself, where d is the median distance to the nearest.
    let samples_per_block = BOIDS_PER_BLOCK * f32(samples) / f32(max(params.count, 1u));
    let side = sqrt(median_gap) * pow(6.0 * max(samples_per_block, 1e-9) / BLOCK_SHAPE.x, 1.0 / 3.0);
    let most = min(MOST_INNER_BLOCKS, vec3f(ceil(0.5 * pow(f32(params.count + 1u), 1.0 / 3.0))));
    let inner = clamp(round(extent / (max(side, 1e-9) * BLOCK_SHAPE)), vec3f(1.0), most);
    bounds.blocks_per_meter = inner / extent;
    bounds.origin = middle - 0.5 * extent - extent / inner;
    bounds.blocks = vec3u(inner) + 2u;
    bounds.block_count = bounds.blocks.x * bounds.blocks.y * bounds.blocks.z;

    if WRAP {
        describe_flock(middle_round_world(samples), 0.5 * params.world_size, samples);
    } else {
        describe_flock(middle, 0.5 * extent, samples);
    }
}

fn middle_round_world(samples: u32) -> vec3f {
    var sines = vec3f();
    var cosines = vec3f();
    for (var sample = 0u; sample < samples; sample++) {
        sines += sines_round_world(positions[sample], 0.0);
        cosines += sines_round_world(positions[sample], 0.25);
    }
    return circular_mean(sines, cosines);
}

// Samples more than `reach` from `middle` count as only that far.
fn describe_flock(middle: vec3f, reach: vec3f, samples: u32) {
    var offset = vec3f();
    var square = vec3f();
    var velocity = vec3f();
    let share = 1.0 / f32(max(samples, 1u));
    for (var sample = 0u; sample < samples; sample++) {
        let from_middle = clamp(wrap(positions[sample] - middle), -reach, reach);
        offset += share * from_middle;
        square += share * from_middle * from_middle;
        velocity += share * velocities[sample];
    }
    bounds.center = wrap(middle + offset);
    bounds.spread = sqrt(max(square - offset * offset, vec3f()));
    bounds.velocity = velocity;
}
