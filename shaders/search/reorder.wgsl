// Copies the sorted state over the newest, so that an index means the same boid in both, as it does after a step.
// A run depends on the boids' order, so the `undo` kernels put them back before it goes on.

import package::flock::newest_mut::{memories, motions, places, poses};
import package::flock::params::params;
import package::flock::sorted::{memory_at, motion_at, place_at, pose_at};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::gpu::texels::texel_of;

// For each sorted boid, its index before the sort.
var<storage> sources: array<u32>;
// One array of optional state, such as the lives.
var sorted_extra: texture_2d<u32>;
var<storage, read_write> newest_extra: array<vec4u>;

fn copy_sorted(index: u32, destination: u32) {
    places[destination] = place_at(index);
    motions[destination] = motion_at(index);
    poses[destination] = pose_at(index);
    memories[destination] = memory_at(index);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        copy_sorted(index, index);
    }
}

@compute @workgroup_size(WORKGROUP)
fn undo(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        copy_sorted(index, sources[index]);
    }
}

@compute @workgroup_size(WORKGROUP)
fn undo_extra(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        newest_extra[sources[index]] = textureLoad(sorted_extra, texel_of(index), 0);
    }
}
