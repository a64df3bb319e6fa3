// Draws which animal is at the middle of each pixel, and its velocity, for the passes that a compositor uses.

import package::render::animals::{
    SplatVaryings, Vertex, bin_starts, halo_corner, instance_data, placements, point_of, splat_corner,
};
import package::render::splat::{PackedSplat, unpack_splat};
import package::render::view::{clip_from_offset, view};

// A splat owns the pixels within this share of its area. That is at least one, and leaves out only its faint rim.
const CORE: f32 = 0.6;

// As list_identities.wgsl writes them.
var<storage> identities: array<vec4u>;

struct Identified {
    @builtin(position) clip: vec4f,
    @location(0) from_center: vec2f,
    @location(1) @interpolate(flat) identity: vec4u,
}

@vertex
fn mesh_vertex(vertex: Vertex, @builtin(instance_index) instance_index: u32) -> Identified {
    let identity = identities[bin_starts[vertex.flags.x] + instance_index];
    return Identified(clip_from_offset(point_of(vertex, instance_index).offset), vec2f(), identity);
}

fn identified(corner: SplatVaryings, slot: u32) -> Identified {
    return Identified(corner.clip, corner.from_center, identities[slot]);
}

@vertex
fn splat_vertex(@builtin(vertex_index) vertex: u32) -> Identified {
    let slot = bin_starts[view.bin_count - 1u] + vertex / 3u;
    return identified(splat_corner(unpack_splat(PackedSplat(placements[slot], instance_data[slot])), vertex), slot);
}

@vertex
fn halo_vertex(@builtin(vertex_index) vertex: u32) -> Identified {
    return identified(halo_corner(vertex), vertex / 3u);
}

@fragment
fn identity_fragment(point: Identified) -> @location(0) vec4u {
    if dot(point.from_center, point.from_center) > CORE {
        discard;
    }
    return point.identity;
}
