// Adds the faults of a scene's own rules in this step to the flock's bounds, which every readback looks at.

import package::flock::bounds_mut::bounds;
import package::flock::params::MAX_USER_RULES;
import package::flock::run_state::run_state;
import package::gpu::texels::texel_of;

// As law/outcome.wgsl writes it.
var last_faults: texture_2d<u32>;

@compute @workgroup_size(1)
fn main() {
    for (var bit = 0u; bit < 2u * MAX_USER_RULES; bit++) {
        bounds.rule_faults |= u32(textureLoad(last_faults, texel_of(bit), 0).x == run_state.step + 1u) << bit;
    }
}
