// Takes one boid through the last step's search and law again, and keeps what they found.

// As it was before that step.
@group(0) @binding(4) var<uniform> hunt: Hunt;
@group(0) @binding(5) var<storage, read_write> inspection: Inspection;
@group(0) @binding(6) var<storage, read_write> neighbors: array<u32>;

fn noted(rule: u32, acceleration: vec3f) -> vec3f {
    inspection.forces[rule].acceleration += acceleration;
    return acceleration;
}

fn note_neighbor(index: u32) {
    neighbors[seen.neighbors] = index;
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = searcher(thread);
    if index >= params.count || place_at(index).id != inspection.id {
        return;
    }
    let reach = look_round(index);
    steer();
    inspection.draw = vec4u(6u * (seen.neighbors + OTHER_LINES), 1u, 0u, 0u);
    inspection.index = index;
    inspection.neighbors = seen.neighbors;
    inspection.reach = select(kind.radius, reach, kind.nearest > 0u && reach < FAR);
    inspection.half_view = acos(clamp(sign(kind.view) * sqrt(abs(kind.view)), -1.0, 1.0)) / TAU;
    inspection.max_force = kind.max_force;
}
