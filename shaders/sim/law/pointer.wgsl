// What a boid does about the viewer's pointer.

// It draws boids from this many of its radii away, with this many times their ordinary force.
const LURE_RADII: f32 = 3.0;
const LURE_GAIN: f32 = 1.5;

// From the pointer's line, in its radii.
fn from_pointer() -> vec3f {
    let pointer = params.pointer;
    let direct = me.position - pointer.origin;
    let offset = select(direct, fold(direct), FLAT);
    let along = dot(offset, pointer.direction);
    return (offset - along * pointer.direction) / max(pointer.radius + pointer.widening * along, 1e-6);
}

fn lure() -> vec3f {
    let offset = from_pointer();
    return -LURE_GAIN * kind.max_force * limit_length(2.0 * offset, 1.0) * saturate(LURE_RADII - length(offset));
}
