// Gives the newest state the sorted one's order, as a step would, for a picture that is drawn from both.

@group(0) @binding(20) var<storage, read_write> places: array<Place>;
@group(0) @binding(21) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(22) var<storage, read_write> poses: array<Pose>;
@group(0) @binding(23) var<storage, read_write> memories: array<Memory>;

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
