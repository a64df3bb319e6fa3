// Traces short lines along the flow as it is now, from places that never change.

import package::common::math::{flatten_if_2d, largest};
import package::common::random::random_in_cube;
import package::flock::flow::flow_at;
import package::flock::params::params;
import package::flock::run_state::run_state;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::render::streamline::STREAK_POINTS;

var<storage, read_write> points: array<vec4f>;

// A point's w is the seconds to the next.
@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let first = thread_index(thread) * STREAK_POINTS;
    if first >= arrayLength(&points) {
        return;
    }
    let seconds = 0.02 * -largest(-params.world_size) / params.top_flow;
    var position = flatten_if_2d(0.5 * params.world_size * random_in_cube(first));
    for (var point = 0u; point < STREAK_POINTS; point++) {
        points[first + point] = vec4f(position, seconds);
        position += seconds * flow_at(position + 0.5 * seconds * flow_at(position, run_state.step), run_state.step);
    }
}
