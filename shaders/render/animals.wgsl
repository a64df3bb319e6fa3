// Draws the listed instances into the foreground layer, with premultiplied alpha.

import package::common::math::{Y_AXIS, unit_or};
import package::render::bend::{ANY_FLIES, ANY_SWIMS, ANY_WALKS, FARTHEST_SHIFT, FLIES, SWIMS, Surface, WALKS, flap, perch, swim};
import package::render::instance::{Instance, PREDATOR_BIN, tone_of, unpack_instance, world_from_body};
import package::render::light::{WATER, dapple, reflected, seen_from_eye, transmitted};
import package::render::model::{TEXTURED, model_texel, play};
import package::render::near_shadow::{NEAR_SHADOWS, sunshine};
import package::render::skin::{ANY_FUR, FIN_RAYS, FIRST_TEXTURE, FUR, Patch, SCALES, patterned};
import package::render::specks::speck;
import package::render::splat::{PackedSplat, Splat, splat_of, unpack_splat};
import package::render::stand::ANY_RESTS;
import package::render::tint::shade_tint;
import package::render::tone::tone_map;
import package::render::view::{clip_from_offset, view};
import package::render::walk::walk;

// How far a fish's scales are turned from the curve of its body to face straight out, as upright mirrors.
const MIRROR_FLATNESS: f32 = 0.6;
// The share of a splat that its own mesh hides, at the mesh's full size.
const HIDDEN_BY_MESH: f32 = 0.8;

var<storage> placements: array<vec4f>;
var<storage> instance_data: array<vec4u>;
var<storage> bin_starts: array<u32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // xy: its texture coordinates. z: on a wing, its distance from the shoulder. w: the wrist's distance from the
    // shoulder.
    @location(2) place: vec4f,
    // The paint on each face, as square roots: rgb is its color, and a is how much it mirrors.
    @location(3) front: vec4f,
    @location(4) back: vec4f,
    // x: its bin. y: 1 on a thin, two-sided surface. z: its stroke, from bend.wgsl. w: its pattern, from skin.wgsl.
    @location(5) flags: vec4u,
    // Where its model's animation is.
    @location(6) keys: vec2u,
    // Its thinness, markings, suppleness and feather, as src/mesh/body.rs says.
    @location(7) traits: vec4f,
    // Its four shifts, as that file says too, along each axis.
    @location(8) shifts_x: vec4f,
    @location(9) shifts_y: vec4f,
    @location(10) shifts_z: vec4f,
}

// A vertex of an animal as it is in this frame.
struct Point {
    instance: Instance,
    offset: vec3f,
    normal: vec3f,
    paint: vec4f,
}

// By its body's stroke.
fn bent(surface: Surface, vertex: Vertex, instance: Instance) -> Surface {
    let all_shifts = transpose(mat3x4f(vertex.shifts_x, vertex.shifts_y, vertex.shifts_z));
    let shifts = mat3x3f(all_shifts[0], all_shifts[1], all_shifts[2]);
    if ANY_RESTS && instance.is_perched {
        return perch(surface, vertex.place.z > 0.0, all_shifts[3]);
    } else if ANY_SWIMS && vertex.flags.z == SWIMS {
        return swim(surface, instance, vertex.traits.z);
    } else if ANY_FLIES && vertex.flags.z == FLIES {
        return flap(surface, instance, vertex.place.z, vertex.place.w, shifts);
    } else if ANY_WALKS && vertex.flags.z == WALKS {
        return walk(surface, instance, u32(255.0 * vertex.traits.w + 0.5), vertex.traits.z, FARTHEST_SHIFT * shifts);
    }
    return surface;
}

fn point_of(vertex: Vertex, instance_index: u32) -> Point {
    let slot = bin_starts[vertex.flags.x] + instance_index;
    let instance = unpack_instance(placements[slot], instance_data[slot]);
    var surface = play(Surface(vertex.position, vertex.normal), vertex.keys, instance);
    if vertex.flags.w == SCALES {
        surface.normal.y *= 1.0 - MIRROR_FLATNESS * vertex.front.a;
    } else if vertex.flags.w == FIN_RAYS {
        // A fin is clear, and so takes the light of the flank behind it.
        surface.normal = vec3f(1.0, 0.0, 0.0);
    }
    surface = bent(surface, vertex, instance);
    let body = world_from_body(instance);
    let from_middle = body * surface.position * instance.length * sqrt(instance.mesh_share);
    let offset = instance.offset + from_middle;
    let normal = body * surface.normal;
    let paint = select(vertex.front, vertex.back, dot(normal, offset) > 0.0);
    return Point(instance, offset, normal, paint * paint * vec4f(vec3f(tone_of(instance)), 1.0));
}

// Taken at the centroid, since thin triangles would extrapolate wildly to a pixel's center.
struct SimpleVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
}

@vertex
fn simple_vertex(vertex: Vertex, @builtin(instance_index) instance_index: u32) -> SimpleVaryings {
    let point = point_of(vertex, instance_index);
    let is_back_face = vertex.flags.y != 0u && dot(point.normal, point.offset) > 0.0;
    let normal = unit_or(select(point.normal, -point.normal, is_back_face), Y_AXIS);
    let direction = unit_or(point.offset, Y_AXIS);
    let sun = point.instance.daylight * dapple(point.offset);
    var light = reflected(point.paint, normal, direction, sun);
    if ANY_FUR && vertex.flags.w == FUR {
        // The whole of a bat's wing glows, and so that shows from farther off than the edge of a feather does.
        light += vertex.traits.x * transmitted(point.paint, normal, direction, sun);
    }
    light = seen_from_eye(light, point.paint, normal, point.offset, point.instance.daylight);
    let tinted = shade_tint(point.instance.tint.rgb, normal, point.offset, point.instance.daylight);
    let color = mix(tone_map(light), tinted, point.instance.tint.a);
    return SimpleVaryings(clip_from_offset(point.offset), vec4f(color, point.instance.opacity));
}

@fragment
fn simple_fragment(simple: SimpleVaryings) -> @location(0) vec4f {
    return vec4f(saturate(simple.color.rgb), 1.0) * simple.color.a;
}

struct FineVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) offset: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) paint: vec4f,
    @location(3) place: vec2f,
    // Its thinness, its markings, and the share of the sunlight that near boids let through to it.
    @location(4) @interpolate(perspective, centroid) shares: vec3f,
    // Its body's daylight, opacity and seed, and its feather's number.
    @location(5) @interpolate(flat) body: vec4f,
    @location(6) @interpolate(flat) heading: vec3f,
    @location(7) @interpolate(flat) flags: vec4u,
    @location(8) @interpolate(flat) tint: vec4f,
}

@vertex
fn fine_vertex(vertex: Vertex, @builtin(instance_index) instance_index: u32) -> FineVaryings {
    let point = point_of(vertex, instance_index);
    let instance = point.instance;
    var shares = vec3f(vertex.traits.xy, 1.0);
    if NEAR_SHADOWS {
        // A predator is too large for the grid, and casts no shadow there.
        let offset = point.offset;
        let middle = instance.offset;
        shares.z = sunshine(offset, select(middle, offset, vertex.flags.x >= PREDATOR_BIN));
    }
    let body = vec4f(instance.daylight, instance.opacity, instance.seed, vertex.traits.w);
    let clip = clip_from_offset(point.offset);
    let place = vertex.place.xy;
    return FineVaryings(
        clip, point.offset, point.normal, point.paint, place, shares, body, instance.heading, vertex.flags, instance.tint,
    );
}

@fragment
fn fine_fragment(fine: FineVaryings) -> @location(0) vec4f {
    let shares = saturate(fine.shares);
    let blur = fwidth(fine.place);
    var skin = patterned(fine.flags.w, Patch(saturate(fine.paint), fine.place, blur, shares.y, fine.body.z, fine.body.w));
    if TEXTURED {
        let texel = model_texel(max(fine.flags.w, FIRST_TEXTURE) - FIRST_TEXTURE, fine.place);
        if fine.flags.w >= FIRST_TEXTURE {
            if texel.a < 0.5 {
                discard;
            }
            skin.paint *= vec4f(texel.rgb, 1.0);
        }
    }
    let is_back_face = fine.flags.y != 0u && dot(fine.normal, fine.offset) > 0.0;
    let smooth_normal = unit_or(select(fine.normal, -fine.normal, is_back_face), Y_AXIS);
    let normal = normalize(smooth_normal + skin.tilt.x * fine.heading + skin.tilt.y * Y_AXIS);

    let direction = unit_or(fine.offset, Y_AXIS);
    let sun = fine.body.x * dapple(fine.offset) * shares.z;
    var light = reflected(skin.paint, normal, direction, sun) + shares.x * transmitted(skin.paint, normal, direction, sun);
    // What hides the sun also hides some of the sky around it. Under water, that is where nearly all light comes from.
    light *= mix(select(0.75, 0.15, WATER), 1.0, shares.z);
    light = seen_from_eye(light, skin.paint, normal, fine.offset, fine.body.x);
    let tinted = saturate(shade_tint(fine.tint.rgb, normal, fine.offset, fine.body.x));
    return vec4f(mix(tone_map(light), tinted, fine.tint.a), 1.0) * fine.body.y;
}

struct SplatVaryings {
    @builtin(position) clip: vec4f,
    @location(0) from_center: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

// A corner of one triangle around a splat's ellipse.
fn splat_corner(splat: Splat, vertex: u32) -> SplatVaryings {
    let corner = select(vec2f(1.7321 * (2.0 * f32(vertex % 3u) - 1.0), -1.0), vec2f(0.0, 2.0), vertex % 3u == 2u);
    let pixels = mat2x2f(splat.width, splat.shear, 0.0, splat.height) * corner;
    let center = splat.center;
    let clip = vec4f(center + vec3f(2.0 * pixels / view.pixels, 0.0), 1.0);
    return SplatVaryings(clip, corner, vec4f(splat.color, splat.opacity));
}

@vertex
fn splat_vertex(@builtin(vertex_index) vertex: u32) -> SplatVaryings {
    let slot = bin_starts[view.bin_count - 1u] + vertex / 3u;
    return splat_corner(unpack_splat(PackedSplat(placements[slot], instance_data[slot])), vertex);
}

// The splat around a mesh that is small in the picture. It takes over the area that the mesh gives up as it shrinks.
fn halo_corner(vertex: u32) -> SplatVaryings {
    let instance = unpack_instance(placements[vertex / 3u], instance_data[vertex / 3u]);
    if instance.mesh_share == 1.0 || instance.length == 0.0 {
        return SplatVaryings();
    }
    var splat = splat_of(instance, view.looks[instance.species]);
    splat.opacity *= instance.opacity * (1.0 - instance.mesh_share) / (1.0 - HIDDEN_BY_MESH * instance.mesh_share);
    return splat_corner(splat, vertex);
}

@vertex
fn halo_vertex(@builtin(vertex_index) vertex: u32) -> SplatVaryings {
    return halo_corner(vertex);
}

@vertex
fn speck_vertex(@builtin(vertex_index) vertex: u32) -> SplatVaryings {
    return splat_corner(speck(vertex / 3u), vertex);
}

@fragment
fn splat_fragment(splat: SplatVaryings) -> @location(0) vec4f {
    let falloff = max(1.0 - dot(splat.from_center, splat.from_center), 0.0);
    return vec4f(splat.color.rgb, 1.0) * min(splat.color.a * falloff * falloff, 1.0);
}
