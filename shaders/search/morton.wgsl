// Morton's order, or Z-order, of points: those that are close in it are close in space. It compares the floats' own
// bits, as Connor and Kumar (2010) do, so it needs no bounding box and tells apart any two points.

import package::flock::boid::Place;

// Integers that sort as the floats do.
fn ordered(position: vec3f) -> vec3u {
    let bits = bitcast<vec3u>(position);
    return select(bits | vec3u(0x80000000u), ~bits, bits >= vec3u(0x80000000u));
}

fn from_ordered(bits: vec3u) -> vec3f {
    return bitcast<vec3f>(select(~bits, bits & vec3u(0x7fffffffu), bits >= vec3u(0x80000000u)));
}

// For each axis, the place of the highest binary digit in which two coordinates differ, or 0 if they are the same.
fn highest_difference(one: vec3u, other: vec3u) -> vec3u {
    let exponents = max(one & vec3u(0x7fffffffu), other & vec3u(0x7fffffffu)) >> vec3u(23u);
    let differing = one ^ other;
    let digit = max(exponents, vec3u(1u)) + min(firstLeadingBit(differing), vec3u(23u));
    let above_all = vec3u(1000u);
    return select(select(digit, above_all, differing >= vec3u(0x80000000u)), vec3u(), differing == vec3u());
}

// Boids at one point are in order of id.
fn precedes(one: Place, other: Place) -> bool {
    let own_position = one.position;
    let other_position = other.position;
    let digit = highest_difference(bitcast<vec3u>(own_position), bitcast<vec3u>(other_position));
    let is_less = ordered(own_position) < ordered(other_position);
    let by_x_or_y = select(is_less.x, is_less.y, digit.y >= digit.x);
    let by_position = select(by_x_or_y, is_less.z, digit.z >= max(digit.x, digit.y));
    return select(by_position, one.id < other.id, all(digit == vec3u()));
}
