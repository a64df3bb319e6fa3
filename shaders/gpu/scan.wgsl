// An exclusive prefix sum in place: reduce, then scan, since workgroups cannot wait for each other.

import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

const QUADS_PER_THREAD: u32 = 8u;

var<storage, read_write> quads: array<vec4u>;
// One for each workgroup's chunk of the quads.
var<storage, read_write> chunk_sums: array<u32>;
// One for each thread: the sum of what comes before it in its chunk.
var<storage, read_write> thread_sums: array<u32>;

var<workgroup> partial: array<u32, WORKGROUP>;

// The sum of the values of the lanes before this one.
fn scan_lanes(lane: u32, value: u32) -> u32 {
    var sum = value;
    for (var stride = 1u; stride < WORKGROUP; stride *= 2u) {
        partial[lane] = sum;
        workgroupBarrier();
        if lane >= stride {
            sum += partial[lane - stride];
        }
        workgroupBarrier();
    }
    return sum - value;
}

@compute @workgroup_size(WORKGROUP)
fn reduce(thread: Thread, @builtin(local_invocation_index) lane: u32) {
    let index = thread_index(thread);
    var sums = vec4u();
    for (var quad = 0u; quad < QUADS_PER_THREAD; quad++) {
        sums += quads[index * QUADS_PER_THREAD + quad];
    }
    let sum = sums.x + sums.y + sums.z + sums.w;
    let before = scan_lanes(lane, sum);
    thread_sums[index] = before;
    if lane == WORKGROUP - 1u {
        chunk_sums[index / WORKGROUP] = before + sum;
    }
}

@compute @workgroup_size(WORKGROUP)
fn scan_chunks(@builtin(local_invocation_index) lane: u32) {
    let chunks = arrayLength(&chunk_sums);
    let share = (chunks + WORKGROUP - 1u) / WORKGROUP;
    let end = min((lane + 1u) * share, chunks);
    var sum = 0u;
    for (var chunk = lane * share; chunk < end; chunk++) {
        sum += chunk_sums[chunk];
    }
    var before = scan_lanes(lane, sum);
    for (var chunk = lane * share; chunk < end; chunk++) {
        let own = chunk_sums[chunk];
        chunk_sums[chunk] = before;
        before += own;
    }
}

@compute @workgroup_size(WORKGROUP)
fn add_offsets(thread: Thread) {
    let index = thread_index(thread);
    var before = chunk_sums[index / WORKGROUP] + thread_sums[index];
    for (var quad = 0u; quad < QUADS_PER_THREAD; quad++) {
        let own = quads[index * QUADS_PER_THREAD + quad];
        quads[index * QUADS_PER_THREAD + quad] = before + vec4u(0u, own.x, own.x + own.y, own.x + own.y + own.z);
        before += own.x + own.y + own.z + own.w;
    }
}
