// Smooth lines of a width in pixels, as two triangles each.

import package::common::math::unit_or;
import package::render::noise::coverage;
import package::render::view::{clip_from_offset, view};

struct Line {
    // Offsets from the eye.
    start: vec3f,
    end: vec3f,
    // At each end, in pixels of a picture 720 high.
    widths: vec2f,
    color: vec4f,
}

struct Stroke {
    @builtin(position) clip: vec4f,
    // In pixels: how far from the line's middle, and half of its width.
    @location(0) across: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

fn in_front(clip: vec4f, other: vec4f) -> vec3f {
    let kept = mix(clip, other, max(view.near - clip.w, 0.0) / max(other.w - clip.w, 1e-20));
    return kept.xyz / kept.w;
}

fn stroke_of(line: Line, vertex: u32) -> Stroke {
    let clips = mat2x4f(clip_from_offset(line.start), clip_from_offset(line.end));
    if max(clips[0].w, clips[1].w) <= view.near || line.color.a <= 0.0 {
        return Stroke();
    }
    let start = in_front(clips[0], clips[1]);
    let end = in_front(clips[1], clips[0]);
    let along = unit_or(vec3f((end - start).xy * view.pixels, 0.0), vec3f());
    let is_end = ((0x32u >> (vertex % 6u)) & 1u) != 0u;
    let side = select(-1.0, 1.0, ((0x2cu >> (vertex % 6u)) & 1u) != 0u);
    let half_width = 0.5 * select(line.widths.x, line.widths.y, is_end) * max(view.pixels.y / 720.0, 0.7);
    let aside = side * (half_width + 0.5);
    let corner = select(start, end, is_end) + vec3f(vec2f(-along.y, along.x) * aside * 2.0 / view.pixels, 0.0);
    return Stroke(vec4f(corner, 1.0), vec2f(aside, half_width), line.color);
}

@fragment
fn line_fragment(stroke: Stroke) -> @location(0) vec4f {
    let cover = min(coverage(stroke.across.y - abs(stroke.across.x), 1.0), 2.0 * stroke.across.y);
    return vec4f(stroke.color.rgb, 1.0) * stroke.color.a * cover;
}
