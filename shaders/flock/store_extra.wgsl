// Copies one array of optional state from a texture into the newest state.

import package::flock::params::params;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::gpu::texels::texel_of;

var source: texture_2d<u32>;
var<storage, read_write> newest: array<vec4u>;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        newest[index] = textureLoad(source, texel_of(index), 0);
    }
}
