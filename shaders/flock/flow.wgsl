// How the water or the air flows.

import package::common::math::sin_turns;
import package::flock::params::{Eddy, Vortex, params};
import package::flock::wrap::wrap;

// A vortex turns as a solid at its core, fastest at its radius, and then ever more slowly.
fn swirl(vortex: Vortex, position: vec3f) -> vec3f {
    let round = cross(vortex.axis, wrap(position - vortex.center) / vortex.radius);
    return 2.0 * vortex.speed * round / (1.0 + dot(round, round));
}

fn eddy_at(eddy: Eddy, position: vec3f, step: u32) -> vec3f {
    // The product wraps round as the phase does, so it is exact at any step.
    let progress = f32(step * eddy.advance) / 4294967296.0;
    return eddy.sway * sin_turns(dot(eddy.waves, position) + eddy.phase + progress);
}

// Each part has no divergence, so the flow neither gathers nor thins what it carries.
fn flow_at(position: vec3f, step: u32) -> vec3f {
    var flow = params.current;
    for (var index = 0u; index < params.vortex_count; index++) {
        flow += swirl(params.vortices[index], position);
    }
    for (var index = 0u; index < params.eddy_count; index++) {
        flow += eddy_at(params.eddies[index], position, step);
    }
    return flow;
}
