// Sorted places and motions for a GPU.

@group(0) @binding(10) var<storage> sorted_places: array<Place>;
@group(0) @binding(11) var<storage> sorted_motions: array<Motion>;
@group(0) @binding(30) var<storage, read_write> stored_places: array<Place>;
@group(0) @binding(31) var<storage, read_write> stored_motions: array<Motion>;

fn place_at(index: u32) -> Place {
    return sorted_places[index];
}

fn motion_at(index: u32) -> Motion {
    return sorted_motions[index];
}

fn store_place(index: u32, place: Place) {
    stored_places[index] = place;
}

fn store_motion(index: u32, motion: Motion) {
    stored_motions[index] = motion;
}
