// The soft shadow that an animal casts on the ground just below it, without which it would seem to float.

import package::common::math::{level_part, right_of, unit_or};
import package::flock::ground::{ground_height, ground_slope};
import package::render::instance::unpack_instance;
import package::render::light::{DAY, to_sun};
import package::render::view::{clip_from_offset, view};

// In body lengths: the height at which its shadow is gone.
const FADING_HEIGHT: f32 = 3.0;
const DARKEST: f32 = 0.62;

// The listed instances that are meshes, and the predators.
var<storage> casters: array<vec4f>;
var<storage> caster_data: array<vec4u>;

struct ShadowPoint {
    @builtin(position) clip: vec4f,
    @location(0) from_center: vec2f,
    @location(1) @interpolate(flat) darkness: f32,
}

// A corner of one triangle around the shadow's ellipse.
@vertex
fn shadow_vertex(@builtin(vertex_index) vertex: u32) -> ShadowPoint {
    let instance = unpack_instance(casters[vertex / 3u], caster_data[vertex / 3u]);
    let middle = view.eye + instance.offset;
    let height = middle.y - ground_height(middle.xz);
    if height >= FADING_HEIGHT * instance.length || instance.length == 0.0 {
        return ShadowPoint();
    }
    let corner = select(vec2f(1.7321 * (2.0 * f32(vertex % 3u) - 1.0), -1.0), vec2f(0.0, 2.0), vertex % 3u == 2u);
    let ahead = unit_or(level_part(instance.heading), vec3f(1.0, 0.0, 0.0));
    var out = instance.length * (0.62 * corner.y * ahead.xz + 0.26 * corner.x * right_of(ahead).xz);
    if DAY {
        // The low sun draws it out from the feet.
        let away = -normalize(to_sun().xz);
        out += away * (1.3 * max(height, 0.0) + 0.9 * dot(out, away));
    }
    let rise = dot(ground_slope(middle.xz, instance.length), out);
    let offset = instance.offset + vec3f(out.x, rise - height, out.y);
    // Brought toward the eye, so that the ground's own triangles do not hide it.
    let nearer = 0.99 - min(instance.length / length(offset), 0.5);
    let darkness = DARKEST * instance.opacity * (1.0 - saturate(height / (FADING_HEIGHT * instance.length)));
    return ShadowPoint(clip_from_offset(nearer * offset), corner, darkness * instance.mesh_share);
}

@fragment
fn shadow_fragment(point: ShadowPoint) -> @location(0) vec4f {
    return vec4f(0.03, 0.04, 0.08, 1.0) * point.darkness * (1.0 - smoothstep(0.15, 1.0, dot(point.from_center, point.from_center)));
}
