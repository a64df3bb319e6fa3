// The grid of a flock that fits in one workgroup: a single cell. Testing every boid costs less than sorting so few.

import package::flock::bounds_mut::bounds;
import package::flock::params::params;
import package::gpu::dispatch::WORKGROUP;
import package::search::grid::{Block, Grid, pack_cells};

var<storage, read_write> grid: Grid;
// For each sorted boid, its index before the sort.
var<storage, read_write> sources: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) index: u32) {
    if index < params.count {
        sources[index] = index;
    }
    if index == 0u {
        bounds.blocks = vec3u(1u);
        grid.blocks[0] = Block(vec3f(), 0u, vec3f(1e-9), pack_cells(vec3u(1u)));
        grid.starts[1] = params.count;
    }
}
