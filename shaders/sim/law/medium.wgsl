// What a boid does about the flow, and about the pheromone in it.

@group(0) @binding(16) var scent: texture_2d<u32>;

// Turns to head with the flow, or at a weight below 0 into it.
fn follow_flow() -> vec3f {
    let flow = flow_at(me.position, hunt.step) / max(kind.cruise_speed, 1e-6);
    return kind.flow * kind.max_force * limit_length(flow - me.heading * dot(flow, me.heading), 1.0);
}

// Flees down the pheromone's gradient.
fn smell() -> vec3f {
    let cell = scent_cell(me.position);
    if params.scent.cells.x == 0u || cell == OUT_OF_SCENT {
        return vec3f();
    }
    let smelled = bitcast<vec4f>(textureLoad(scent, texel_of(cell), 0));
    let fear = fear_at(params.scent, smelled.w);
    seen.fear = f32(kind.smell > 0.0) * fear;
    return -kind.smell * kind.max_force * fear * unit_or(smelled.xyz / max(largest(abs(smelled.xyz)), 1e-30), vec3f());
}
