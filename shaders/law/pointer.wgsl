// Where a boid is from the viewer's pointer.

import package::common::math::FLAT;
import package::flock::params::params;
import package::flock::wrap::wrap;

// The offset from the pointer's line of sight to a position, in the pointer's radii.
fn from_pointer(position: vec3f) -> vec3f {
    let pointer = params.pointer;
    let direct = position - pointer.origin;
    let offset = select(direct, wrap(direct), FLAT);
    let along = dot(offset, pointer.direction);
    return (offset - along * pointer.direction) / max(pointer.radius + pointer.widening * along, 1e-6);
}
