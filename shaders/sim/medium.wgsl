// The water or the air: how it flows, and where it holds the pheromone.

// The most fright that the smell alone can give.
const SMELLED_FRIGHT: f32 = 0.6;
const OUT_OF_SCENT: u32 = 0xffffffffu;

fn scent_cell(position: vec3f) -> u32 {
    let cell = floor((fold(position) - params.scent.origin) / params.scent.side);
    let inside = clamp(cell, vec3f(), vec3f(params.scent.cells) - 1.0);
    return select(OUT_OF_SCENT, scent_index(params.scent, vec3u(inside)), WRAP || all(cell == inside));
}

// Turns as a solid at its core, fastest at its radius, and then ever more slowly.
fn swirl(vortex: Vortex, position: vec3f) -> vec3f {
    let round = cross(vortex.axis, fold(position - vortex.center) / vortex.radius);
    return 2.0 * vortex.speed * round / (1.0 + dot(round, round));
}

// No part of it gathers or thins what it carries.
fn flow_at(position: vec3f, step: u32) -> vec3f {
    var flow = params.current;
    for (var index = 0u; index < params.vortex_count; index++) {
        flow += swirl(params.vortices[index], position);
    }
    for (var index = 0u; index < params.eddy_count; index++) {
        let eddy = params.eddies[index];
        flow += eddy.sway * wave(dot(eddy.waves, position) + eddy.phase + f32(step % eddy.steps) / f32(eddy.steps));
    }
    return flow;
}
