// Vectors and angles.

const TAU: f32 = 6.28318530718;
const Y_AXIS: vec3f = vec3f(0.0, 1.0, 0.0);

// Whether the simulation is 2D. Its plane then counts as horizontal, so the rules about level turns need no change.
override FLAT: bool = false;

// The simulation's up direction.
fn up() -> vec3f {
    return select(Y_AXIS, vec3f(0.0, 0.0, 1.0), FLAT);
}

fn level_part(vector: vec3f) -> vec3f {
    return vector * (1.0 - up());
}

// In a 2D world, drops the vector's z.
fn flatten_if_2d(vector: vec3f) -> vec3f {
    return select(vector, vec3f(vector.xy, 0.0), FLAT);
}

// A vector's direction, or `fallback` at zero, where `normalize` is undefined.
fn unit_or(vector: vec3f, fallback: vec3f) -> vec3f {
    let square = dot(vector, vector);
    return select(fallback, vector * inverseSqrt(max(square, 1e-30)), square > 1e-30);
}

fn limit_length(vector: vec3f, most: f32) -> vec3f {
    return vector * min(1.0, most / max(length(vector), 1e-20));
}

// The horizontal direction to the right of a heading.
fn right_of(heading: vec3f) -> vec3f {
    return unit_or(cross(heading, up()), vec3f(1.0, 0.0, 0.0));
}

// The sine of a number of whole turns. `sin` itself is accurate only within half a turn of zero.
fn sin_turns(turns: f32) -> f32 {
    return sin(TAU * (turns - round(turns)));
}

fn largest(vector: vec3f) -> f32 {
    return max(vector.x, max(vector.y, vector.z));
}

// Two numbers for a direction: its place on an octahedron that is unfolded into a square.
fn to_octahedral(direction: vec3f) -> vec2f {
    let point = direction / dot(abs(direction), vec3f(1.0));
    let folded = (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point.xy >= vec2f());
    return select(point.xy, folded, point.z < 0.0);
}

// The direction is not of unit length.
fn from_octahedral(point: vec2f) -> vec3f {
    let z = 1.0 - abs(point.x) - abs(point.y);
    return vec3f(point + sign(point) * min(z, 0.0), z);
}
