// Older versions of Mesa's software driver silently end every loop of a thread after 65,535 turns in all. On those
// drivers, src/gpu/old_mesa.rs calls `check_loops` at the end of each kernel that searches.

// Not 0 once any thread's loops have been ended early. Only the shader writes it, so no compiler can know its value.
var<storage, read_write> loops_were_cut: u32;

fn check_loops() {
    // This loop needs at least two turns, and gets fewer in a thread that has used up its limit.
    var turns = 0u;
    for (var left = 3u | (loops_were_cut << 2u); left != 0u; left &= left - 1u) {
        turns++;
    }
    if turns < 2u {
        loops_were_cut = 1u;
    }
}
