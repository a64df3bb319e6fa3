// A frame is drawn between two states. A step leaves the previous one in the sorted copy, in the same order as the
// newest.

import package::flock::sorted::place_at;

// A sort with no step after it overwrites the previous state, and then the newest stands for both.
fn previous_position(index: u32, later: vec3f, has_previous: u32) -> vec3f {
    let earlier = place_at(index).position;
    return select(later, earlier, has_previous != 0u);
}

// How far to go from an earlier place to a later. A boid that crosses a wrapped world's wall snaps to the
// other side, and is not drawn in between.
fn blend_within(world_size: vec3f, earlier: vec3f, later: vec3f, blend: f32) -> f32 {
    return select(blend, round(blend), any(abs(later - earlier) > 0.5 * world_size));
}

// For a wrapped world whose walls are not shown: part of the way from an earlier place to a later, the short way.
fn through_walls(world_size: vec3f, earlier: vec3f, later: vec3f, blend: f32) -> vec3f {
    let back = earlier - later;
    return later + (1.0 - blend) * (back - world_size * round(back / world_size));
}
