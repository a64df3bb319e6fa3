// A frame lies between two states in one order: the sorted one, and the newest.

@group(0) @binding(20) var<storage> places: array<Place>;
@group(0) @binding(21) var<storage> motions: array<Motion>;
@group(0) @binding(22) var<storage> poses: array<Pose>;

// A sort with no step after it overwrites the earlier state, and then the newest stands for both.
fn earlier_position(index: u32, later: vec3f, has_earlier: u32) -> vec3f {
    let earlier = place_at(index).position;
    return select(later, earlier, has_earlier != 0u);
}

// How far to go from an earlier place to a later. A step across the wall of a wrapped world is a jump, not a dash.
fn blend_within(world_size: vec3f, earlier: vec3f, later: vec3f, blend: f32) -> f32 {
    return select(blend, round(blend), any(abs(later - earlier) > 0.5 * world_size));
}

// For a wrapped world whose walls are not shown: part of the way from an earlier place to a later, the short way.
fn through_walls(world_size: vec3f, earlier: vec3f, later: vec3f, blend: f32) -> vec3f {
    let back = earlier - later;
    return later + (1.0 - blend) * (back - world_size * round(back / world_size));
}
