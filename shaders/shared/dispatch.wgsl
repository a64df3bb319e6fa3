// Threads to a workgroup, in every kernel.
const WORKGROUP: u32 = 128u;

// A large dispatch is folded into two dimensions, since each holds only 65,535 workgroups.
struct Thread {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

fn thread_index(thread: Thread) -> u32 {
    return thread.id.x + thread.id.y * thread.groups.x * WORKGROUP;
}

fn thread_count(thread: Thread) -> u32 {
    return thread.groups.x * thread.groups.y * WORKGROUP;
}
