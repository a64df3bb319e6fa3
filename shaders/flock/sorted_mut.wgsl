// Writes the sorted copy of the boids, which sorted.wgsl reads.

import package::flock::boid::{Memory, Motion, Place, Pose};
import package::gpu::texels::texel_of;

@if(!SEARCH_TEXTURES)
var<storage, read_write> sorted_places: array<Place>;
@if(SEARCH_TEXTURES)
var sorted_places: texture_storage_2d<rgba32uint, write>;

@if(!SEARCH_TEXTURES)
var<storage, read_write> sorted_motions: array<Motion>;
@if(SEARCH_TEXTURES)
var sorted_motions: texture_storage_2d<rgba32uint, write>;

var sorted_poses: texture_storage_2d<rgba32uint, write>;
var sorted_memories: texture_storage_2d<rgba32uint, write>;

@if(!SEARCH_TEXTURES)
fn store_place(index: u32, place: Place) {
    sorted_places[index] = place;
}

@if(SEARCH_TEXTURES)
fn store_place(index: u32, place: Place) {
    let position = place.position;
    textureStore(sorted_places, texel_of(index), vec4u(bitcast<vec3u>(position), place.id));
}

@if(!SEARCH_TEXTURES)
fn store_motion(index: u32, motion: Motion) {
    sorted_motions[index] = motion;
}

@if(SEARCH_TEXTURES)
fn store_motion(index: u32, motion: Motion) {
    let velocity = motion.velocity;
    textureStore(sorted_motions, texel_of(index), vec4u(bitcast<vec3u>(velocity), motion.tag));
}

fn store_pose(index: u32, pose: Pose) {
    let bits = bitcast<vec3u>(vec3f(pose.bank, pose.beat, pose.effort));
    textureStore(sorted_poses, texel_of(index), vec4u(bits, pose.neighbors));
}

fn store_memory(index: u32, memory: Memory) {
    let bits = bitcast<vec2u>(vec2f(memory.reach, memory.fear));
    textureStore(sorted_memories, texel_of(index), vec4u(bits, memory.since_turn, memory.since_alarm));
}
