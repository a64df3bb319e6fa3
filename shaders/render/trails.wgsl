// A stretch of line through each point of the trails, along the way that the boid was then going.

import package::flock::boid::SPECIES_MASK;
import package::flock::trail::TrailPoint;
import package::render::line::{Line, Stroke, stroke_of};
import package::render::tint::{NO_GROUP, ink, tint_of};
import package::render::view::{nearest_copy, view};

const FLIGHT_COLOR: vec3f = vec3f(1.0, 0.62, 0.12);

var<storage> points: array<TrailPoint>;

@vertex
fn trail_vertex(@builtin(vertex_index) vertex: u32) -> Stroke {
    let point = points[vertex / 6u];
    let steps = view.step - point.step;
    let age = f32(steps) - 1.0 + view.blend;
    let left = 1.0 - age / f32(view.trail_span);
    if point.step == 0u || left <= 0.0 {
        return Stroke();
    }
    // The newest stretch reaches to the boid.
    let back = f32((view.trail_segment + 1u) / 2u);
    let on = select(f32(view.trail_segment / 2u), age, steps < view.trail_segment);
    let place = nearest_copy(point.position - view.eye);
    let step = point.velocity * view.dt;

    let fear = unpack2x16unorm(point.tag).y;
    let tint = tint_of(point.velocity, point.tag & SPECIES_MASK, NO_GROUP);
    let color = mix(mix(ink(), tint.rgb, tint.a), FLIGHT_COLOR, saturate(1.5 * fear));
    let opacity = mix(mix(0.12, 0.35, tint.a) * left * left, 0.9 * left, fear);
    let widths = vec2f((1.2 + 1.2 * fear) * (0.5 + 0.5 * left));
    return stroke_of(Line(place - back * step, place + on * step, widths, vec4f(color, opacity)), vertex);
}
