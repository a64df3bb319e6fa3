// Draws the obstacles that are not plain balls. Of a container only the far walls are drawn, so that one can see in.

import package::common::math::{FLAT, Y_AXIS, unit_or};
import package::render::light::{NIGHT, dapple, is_scenery, shade};
import package::render::noise::fade;
import package::render::obstacles::{HOLDOUT, lumps};
import package::render::tone::tone_map;
import package::render::view::{clip_from_offset, view};

struct Placement {
    // Its axes, each as long as its geometry is stretched along it.
    x_axis: vec4f,
    y_axis: vec4f,
    z_axis: vec4f,
    center: vec3f,
    // The size of the largest blotches on its surface, in meters.
    grain: f32,
}

var<storage> solid_placements: array<Placement>;

struct SolidPoint {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) from_center: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec3f,
    // Not at the centroid, since its derivatives give a flat face's normal.
    @location(3) offset: vec3f,
    @location(4) @interpolate(flat) center: vec3f,
    @location(5) @interpolate(flat) grain: f32,
}

@vertex
fn solid_vertex(
    @location(0) position: vec3f, @location(1) normal: vec3f, @location(2) color: vec3f, @builtin(instance_index) index: u32,
) -> SolidPoint {
    let placement = solid_placements[index];
    let axes = mat3x3f(placement.x_axis.xyz, placement.y_axis.xyz, placement.z_axis.xyz);
    let center = placement.center;
    let from_center = axes * position;
    let offset = center - view.eye + from_center;
    let turned = unit_or(axes * normal, vec3f());
    return SolidPoint(clip_from_offset(offset), from_center, turned, color, offset, center, placement.grain);
}

@fragment
fn solid_fragment(point: SolidPoint) -> @location(0) vec4f {
    let face = unit_or(cross(dpdx(point.offset), dpdy(point.offset)), Y_AXIS);
    let center = point.center;
    let offset = center - view.eye + point.from_center;
    // The backdrop's ground has no depth, so what is below it must be cut off here.
    if is_scenery() && !FLAT && center.y + point.from_center.y < view.floor {
        discard;
    }
    if HOLDOUT {
        return vec4f();
    }
    let toward_eye = -sign(dot(face, offset)) * face;
    let either_way = unit_or(point.normal, toward_eye);
    let outward = select(either_way, -either_way, dot(either_way, toward_eye) < 0.0);

    // In a place it is weathered. For figures it is plain.
    var surface = vec4f();
    var size = point.grain;
    for (var octave = 0u; is_scenery() && octave < 4u; octave++) {
        let sharpness = fade(0.15, 0.5, length(offset) / (view.focal_pixels * size));
        surface += lumps(point.from_center / size + 13.0 * f32(octave), outward) * sharpness * vec4f(vec3f(0.07), 0.3);
        size *= 0.35;
    }
    let normal = normalize(outward - surface.xyz + outward * dot(outward, surface.xyz));
    let paint = point.color * max(1.0 + surface.w, 0.1) * select(1.0, 0.12, NIGHT);
    return vec4f(tone_map(shade(vec4f(paint, 0.0), normal, offset, 1.0, dapple(offset))), 1.0);
}
