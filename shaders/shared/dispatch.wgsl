// Threads to a workgroup, in every kernel.
const WORKGROUP: u32 = 128u;

// A dispatch of over 65,535 workgroups is folded into rows of this many.
const FOLDED_ROW: u32 = 1024u;

// `num_workgroups` cannot be a member: in HLSL it would hold the workgroup's id once passed to a function.
struct Thread {
    @builtin(global_invocation_id) id: vec3u,
}

fn thread_index(thread: Thread) -> u32 {
    return thread.id.x + thread.id.y * FOLDED_ROW * WORKGROUP;
}
