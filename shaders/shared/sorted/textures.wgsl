// Sorted places and motions for a software adapter, which reads a buffer with a branch for each lane and word.

@group(0) @binding(10) var sorted_places: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(11) var sorted_motions: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(30) var stored_places: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(31) var stored_motions: texture_storage_2d<rgba32uint, write>;

fn place_at(index: u32) -> Place {
    let bits = textureLoad(sorted_places, texel_of(index));
    return Place(bitcast<vec3f>(bits.xyz), bits.w);
}

fn motion_at(index: u32) -> Motion {
    let bits = textureLoad(sorted_motions, texel_of(index));
    return Motion(bitcast<vec3f>(bits.xyz), bits.w);
}

fn store_place(index: u32, place: Place) {
    let position = place.position;
    textureStore(stored_places, texel_of(index), vec4u(bitcast<vec3u>(position), place.id));
}

fn store_motion(index: u32, motion: Motion) {
    let velocity = motion.velocity;
    textureStore(stored_motions, texel_of(index), vec4u(bitcast<vec3u>(velocity), motion.tag));
}
