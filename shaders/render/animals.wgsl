// Draws the listed instances into the foreground layer, with premultiplied alpha.

import package::common::math::{Y_AXIS, unit_or};
import package::render::bend::{FLIES, SWIMS, Surface, flap, swim};
import package::render::instance::{Instance, tone_of, unpack_instance, world_from_body};
import package::render::light::{dapple, shade};
import package::render::model::{TEXTURED, model_texel, play};
import package::render::skin::{FIN_RAYS, FIRST_TEXTURE, SCALES, patterned};
import package::render::specks::speck;
import package::render::splat::{PackedSplat, Splat, unpack_splat};
import package::render::tint::shade_tint;
import package::render::tone::tone_map;
import package::render::view::{clip_from_offset, view};

// How far a fish's scales are turned from the curve of its body to face straight out, as upright mirrors.
const MIRROR_FLATNESS: f32 = 0.6;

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
    // x: its bin. y: 1 on a thin, two-sided surface. z: SWIMS or FLIES. w: its pattern, from skin.wgsl.
    @location(5) flags: vec4u,
    // Where its model's animation is.
    @location(6) keys: vec2u,
}

// A vertex of an animal as it is in this frame.
struct Point {
    instance: Instance,
    offset: vec3f,
    normal: vec3f,
    paint: vec4f,
}

fn point_of(vertex: Vertex, instance_index: u32) -> Point {
    let slot = bin_starts[vertex.flags.x] + instance_index;
    let instance = unpack_instance(placements[slot], instance_data[slot]);
    var surface = play(Surface(vertex.position, vertex.normal), vertex.flags.z, vertex.keys, instance);
    if vertex.flags.w == SCALES {
        surface.normal.y *= 1.0 - MIRROR_FLATNESS * vertex.front.a;
    } else if vertex.flags.w == FIN_RAYS {
        // A fin is clear, and so takes the light of the flank behind it.
        surface.normal = vec3f(1.0, 0.0, 0.0);
    }
    if vertex.flags.z == SWIMS {
        surface = swim(surface, instance);
    } else if vertex.flags.z == FLIES && vertex.place.z > 0.0 {
        surface = flap(surface, instance, vertex.place.z, vertex.place.w);
    }
    let body = world_from_body(instance);
    let from_middle = body * surface.position * instance.length;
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
    let light = shade(point.paint, normal, point.offset, point.instance.daylight, dapple(point.offset));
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
    // Its body's daylight, opacity and seed, and the body lengths across a pixel.
    @location(4) @interpolate(flat) body: vec4f,
    @location(5) @interpolate(flat) heading: vec3f,
    @location(6) @interpolate(flat) flags: vec4u,
    @location(7) @interpolate(flat) tint: vec4f,
}

@vertex
fn fine_vertex(vertex: Vertex, @builtin(instance_index) instance_index: u32) -> FineVaryings {
    let point = point_of(vertex, instance_index);
    let instance = point.instance;
    let pixel_size = length(instance.offset) / (view.focal_pixels * max(instance.length, 1e-9));
    let body = vec4f(instance.daylight, instance.opacity, instance.seed, pixel_size);
    let clip = clip_from_offset(point.offset);
    let place = vertex.place.xy;
    return FineVaryings(
        clip, point.offset, point.normal, point.paint, place, body, instance.heading, vertex.flags, instance.tint,
    );
}

@fragment
fn fine_fragment(fine: FineVaryings) -> @location(0) vec4f {
    var skin = patterned(fine.flags.w, saturate(fine.paint), fine.place, fine.body.w, fine.body.z);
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
    let light = shade(skin.paint, normal, fine.offset, fine.body.x, dapple(fine.offset));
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
    let clip = vec4f(splat.center + vec3f(2.0 * pixels / view.pixels, 0.0), 1.0);
    return SplatVaryings(clip, corner, vec4f(splat.color, splat.opacity));
}

@vertex
fn splat_vertex(@builtin(vertex_index) vertex: u32) -> SplatVaryings {
    let slot = bin_starts[view.bin_count - 1u] + vertex / 3u;
    return splat_corner(unpack_splat(PackedSplat(placements[slot], instance_data[slot])), vertex);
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
