// How far to go from an earlier place to a later. A step across the wall of a wrapped world is a jump, not a dash.
fn blend_within(world_size: vec3f, earlier: vec3f, later: vec3f, blend: f32) -> f32 {
    return select(blend, round(blend), any(abs(later - earlier) > 0.5 * world_size));
}
