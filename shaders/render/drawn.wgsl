// Where an animal is drawn, between two states.

import package::render::between::{blend_within, through_walls};
import package::render::view::{nearest_copy, view};

// The eye's position is subtracted first, which keeps a place far from the origin precise.
fn offset_between(earlier: vec3f, later: vec3f) -> vec3f {
    let recentered = nearest_copy(through_walls(view.world_size, earlier, later, view.blend) - view.eye);
    let blend = blend_within(view.world_size, earlier, later, view.blend);
    // With an `if` here, Mesa 22 would compile the shader again for every frame, and leak it.
    return select(mix(earlier - view.eye, later - view.eye, blend), recentered, view.recenters != 0u);
}

fn place_between(earlier: vec3f, later: vec3f) -> vec3f {
    let blend = blend_within(view.world_size, earlier, later, view.blend);
    return select(mix(earlier, later, blend), view.eye + offset_between(earlier, later), view.recenters != 0u);
}
