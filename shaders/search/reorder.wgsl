// Copies the sorted state over the newest, so that an index means the same boid in both, as it does after a step.

import package::flock::newest_mut::{memories, motions, places, poses};
import package::flock::params::params;
import package::flock::sorted::{memory_at, motion_at, place_at, pose_at};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        places[index] = place_at(index);
        motions[index] = motion_at(index);
        poses[index] = pose_at(index);
        memories[index] = memory_at(index);
    }
}
