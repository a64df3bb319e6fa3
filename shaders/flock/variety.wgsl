// How one animal differs from the others of its species. Each factor is within `variety` of 1, and depends on the id
// alone. src/flock/variety.rs has the size too.

import package::common::random::random_in_cube;

fn size_factor(id: u32, variety: f32) -> f32 {
    return 1.0 + variety * random_in_cube(id).y;
}

fn speed_factor(id: u32, variety: f32) -> f32 {
    return 1.0 + variety * random_in_cube(id).x;
}

// Larger animals tend to beat more slowly.
fn beat_factor(id: u32, variety: f32) -> f32 {
    let own = random_in_cube(id);
    return 1.0 + variety * 0.5 * (own.z - own.y);
}
