// What one boid saw and felt in the last step.

import package::law::forces::MAX_ARROWS;

// The lines that are drawn besides those to its neighbors: five rings, two edges, and the arrows.
const RING_LINES: u32 = 64u;
const LINES_PER_ARROW: u32 = 4u;
const OTHER_LINES: u32 = 5u * RING_LINES + 2u + LINES_PER_ARROW * MAX_ARROWS;

struct Force {
    acceleration: vec3f,
    // In sRGB bytes.
    color: u32,
}

struct Inspection {
    // An indirect draw, which is empty unless the boid is there.
    draw: vec4u,
    id: u32,
    index: u32,
    neighbors: u32,
    // How far it sees: its radius, or to the farthest of its nearest.
    reach: f32,
    // Half of its field of view, in turns.
    half_view: f32,
    max_force: f32,
    forces: array<Force, MAX_ARROWS>,
}
