// Value noise, and soft edges.

import package::render::view::no_unroll;

fn lattice_value(cell: vec2u) -> f32 {
    let mixed = (cell.x * 1597334677u) ^ (cell.y * 3812015801u);
    return f32(i32(((mixed ^ (mixed >> 15u)) * 2246822519u) >> 8u)) / 16777216.0;
}

// From 0 to 1, and the same all over a square of side 1.
fn cell_value(point: vec2f) -> f32 {
    return lattice_value(bitcast<vec2u>(vec2i(floor(point))));
}

// Smooth, from 0 to 1, with features about 1 across; and then its slope along each axis.
fn sloped_noise(point: vec2f) -> vec3f {
    let corner = floor(point);
    let cell = bitcast<vec2u>(vec2i(corner));
    let within = point - corner;
    let blend = within * within * (3.0 - 2.0 * within);
    let low = vec2f(lattice_value(cell), lattice_value(cell + vec2u(1u, 0u)));
    let high = vec2f(lattice_value(cell + vec2u(0u, 1u)), lattice_value(cell + 1u));
    let edge = mix(low, high, blend.y);
    let slope = vec2f(edge.y - edge.x, mix(high.x - low.x, high.y - low.y, blend.x)) * 6.0 * within * (1.0 - within);
    return vec3f(mix(edge.x, edge.y, blend.x), slope);
}

fn noise(point: vec2f) -> f32 {
    return sloped_noise(point).x;
}

// Noise that fades to its mean as a pixel, `blur` across, grows to the size of its features, and so cannot shimmer.
fn filtered_noise(point: vec2f, blur: f32) -> f32 {
    return mix(noise(point), 0.5, smoothstep(0.3, 1.0, blur));
}

// Turning each octave hides the lattice.
const NEXT_OCTAVE: mat2x2f = mat2x2f(1.7, 1.2, -1.2, 1.7);

fn rough_noise(point: vec2f) -> f32 {
    var place = point;
    var weights = vec3f(0.55, 0.3, 0.15);
    var shifts = vec3f(0.0, 7.0, 3.0);
    var sum = 0.0;
    for (var octave = 0u; octave < no_unroll(3u); octave++) {
        sum += weights.x * noise(place + shifts.x);
        place = NEXT_OCTAVE * place;
        weights = weights.yzx;
        shifts = shifts.yzx;
    }
    return sum;
}

// How much of a pixel `blur` across is covered, where its middle is `inside` an edge.
fn coverage(inside: f32, blur: f32) -> f32 {
    return saturate(inside / blur + 0.5);
}

// From 1 at `low` down to 0 at `high`. `smoothstep` itself may not be given its edges in reverse.
fn fade(low: f32, high: f32, value: f32) -> f32 {
    return 1.0 - smoothstep(low, high, value);
}
