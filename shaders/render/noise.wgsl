fn lattice_value(cell: vec2u) -> f32 {
    let mixed = (cell.x * 1597334677u) ^ (cell.y * 3812015801u);
    return f32(((mixed ^ (mixed >> 15u)) * 2246822519u) >> 8u) / 16777216.0;
}

// Smooth, from 0 to 1, with features about 1 across.
fn noise(point: vec2f) -> f32 {
    let corner = floor(point);
    let cell = bitcast<vec2u>(vec2i(corner));
    let within = point - corner;
    let blend = within * within * (3.0 - 2.0 * within);
    let low = vec2f(lattice_value(cell), lattice_value(cell + vec2u(1u, 0u)));
    let high = vec2f(lattice_value(cell + vec2u(0u, 1u)), lattice_value(cell + 1u));
    let edge = mix(low, high, blend.y);
    return mix(edge.x, edge.y, blend.x);
}

// Turning each octave hides the lattice.
const NEXT_OCTAVE: mat2x2f = mat2x2f(1.7, 1.2, -1.2, 1.7);

fn rough_noise(point: vec2f) -> f32 {
    let finer = NEXT_OCTAVE * point;
    return 0.55 * noise(point) + 0.3 * noise(finer + 7.0) + 0.15 * noise(NEXT_OCTAVE * finer + 3.0);
}
