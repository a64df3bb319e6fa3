// Where an animal is drawn, between two states.

import package::render::between::{blend_within, through_walls};
import package::render::view::{nearest_copy, view};

// The eye's position is subtracted first, which keeps a place far from the origin precise.
fn offset_between(earlier: vec3f, later: vec3f) -> vec3f {
    if view.recenters != 0u {
        return nearest_copy(through_walls(view.world_size, earlier, later, view.blend) - view.eye);
    }
    return mix(earlier - view.eye, later - view.eye, blend_within(view.world_size, earlier, later, view.blend));
}

fn place_between(earlier: vec3f, later: vec3f) -> vec3f {
    if view.recenters != 0u {
        return view.eye + offset_between(earlier, later);
    }
    return mix(earlier, later, blend_within(view.world_size, earlier, later, view.blend));
}
