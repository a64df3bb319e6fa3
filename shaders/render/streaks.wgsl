// Shows the flow, as streaks that slide along streamlines at its own speed.

import package::common::random::random_in_cube;
import package::render::line::{Line, Stroke, stroke_of};
import package::render::streamline::STREAK_POINTS;
import package::render::tint::ink;
import package::render::view::{nearest_copy, view};

const STREAK_LEGS: f32 = 8.0;

var<storage> points: array<vec4f>;

@vertex
fn streak_vertex(@builtin(vertex_index) vertex: u32) -> Stroke {
    let index = vertex / 6u;
    let leg = f32(index % STREAK_POINTS);
    let last = f32(STREAK_POINTS - 1u);
    let cycle = last + STREAK_LEGS;
    let head = cycle * fract(view.time / (cycle * points[index].w) + random_in_cube(index / STREAK_POINTS).x);
    let behind = head - leg;
    if leg == last || behind <= 0.0 || behind >= STREAK_LEGS {
        return Stroke();
    }
    let start = nearest_copy(points[index].xyz - view.eye);
    let end = start + min(behind, 1.0) * (points[index + 1u].xyz - points[index].xyz);
    let opacity = 0.45 * (1.0 - behind / STREAK_LEGS) * saturate(min(leg + 1.0, last - leg) / 5.0);
    return stroke_of(Line(start, end, vec2f(1.1), vec4f(mix(ink(), vec3f(0.5, 0.75, 1.0), 0.5), opacity)), vertex);
}
