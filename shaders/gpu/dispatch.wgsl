// How a kernel's threads are numbered.

// Threads to a workgroup, in all kernels that have a thread for each item.
const WORKGROUP: u32 = 128u;

// A dispatch can be only 65,535 workgroups wide, so a larger one is laid out in rows of this many.
const WORKGROUPS_PER_ROW: u32 = 1024u;

// `num_workgroups` cannot be a member: in HLSL it would hold the workgroup's id once passed to a function.
struct Thread {
    @builtin(global_invocation_id) id: vec3u,
}

fn thread_index(thread: Thread) -> u32 {
    return thread.id.x + thread.id.y * WORKGROUPS_PER_ROW * WORKGROUP;
}
