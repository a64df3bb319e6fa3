// Older versions of Mesa's software driver silently end every loop of a thread after 65,535 turns in all. On those
// drivers, src/gpu/old_mesa.rs calls `check_loops` at the end of each kernel that searches.

// Not 0 once any thread's loops have been ended early.
var<storage, read_write> loops_were_cut: u32;

// Whether this thread has used up its limit. `unknown` is any number that the compiler cannot know.
fn has_reached_loop_limit(unknown: u32) -> bool {
    // This loop needs at least two turns, and gets fewer once the limit is reached.
    var turns = 0u;
    for (var left = 3u | (unknown & 4u); left != 0u; left &= left - 1u) {
        turns++;
    }
    return turns < 2u;
}

fn check_loops() {
    if has_reached_loop_limit(loops_were_cut) {
        loops_were_cut = 1u;
    }
}
