// Reads the copy of the boids that is sorted by grid cell.
//
// Most of it is in textures, since the steering kernel already binds as many buffers as WebGPU allows. Searches read
// the places and motions many times, so those are in whichever is faster: buffers on a GPU, and textures on a software
// adapter, which reads a buffer with a branch for each lane and word.

import package::flock::boid::{Memory, Motion, Place, Pose, Sight};
import package::flock::life::{Life, unpack_life};
import package::gpu::texels::texel_of;

@if(!SEARCH_TEXTURES)
var<storage> sorted_places: array<Place>;
@if(SEARCH_TEXTURES)
var sorted_places: texture_storage_2d<rgba32uint, read>;

@if(!SEARCH_TEXTURES)
var<storage> sorted_motions: array<Motion>;
@if(SEARCH_TEXTURES)
var sorted_motions: texture_storage_2d<rgba32uint, read>;

var sorted_poses: texture_2d<u32>;
var sorted_memories: texture_2d<u32>;
var sorted_lives: texture_2d<u32>;
var sorted_bands: texture_2d<u32>;
var sorted_sights: texture_2d<u32>;
var sorted_rule_memories: texture_2d<u32>;

@if(!SEARCH_TEXTURES)
fn place_at(index: u32) -> Place {
    return sorted_places[index];
}

@if(SEARCH_TEXTURES)
fn place_at(index: u32) -> Place {
    let bits = textureLoad(sorted_places, texel_of(index));
    return Place(bitcast<vec3f>(bits.xyz), bits.w);
}

@if(!SEARCH_TEXTURES)
fn motion_at(index: u32) -> Motion {
    return sorted_motions[index];
}

@if(SEARCH_TEXTURES)
fn motion_at(index: u32) -> Motion {
    let bits = textureLoad(sorted_motions, texel_of(index));
    return Motion(bitcast<vec3f>(bits.xyz), bits.w);
}

fn pose_at(index: u32) -> Pose {
    let bits = textureLoad(sorted_poses, texel_of(index), 0);
    let floats = bitcast<vec3f>(bits.xyz);
    return Pose(floats.x, floats.y, floats.z, bits.w);
}

fn memory_at(index: u32) -> Memory {
    let bits = textureLoad(sorted_memories, texel_of(index), 0);
    return Memory(bitcast<f32>(bits.x), bitcast<f32>(bits.y), bits.z, bits.w);
}

fn life_at(index: u32) -> Life {
    return unpack_life(textureLoad(sorted_lives, texel_of(index), 0));
}

// As rules/shun.wgsl packs it.
fn band_bits_at(index: u32) -> vec4u {
    return textureLoad(sorted_bands, texel_of(index), 0);
}

// The four numbers that a scene's own rules keep.
fn rule_memory_at(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(sorted_rule_memories, texel_of(index), 0));
}

fn sight_at(index: u32) -> Sight {
    let bits = textureLoad(sorted_sights, texel_of(index), 0);
    return Sight(bitcast<vec3f>(bits.xyz), bits.w);
}
