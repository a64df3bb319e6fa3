// One boid's field of view, a line to each of its neighbors, and an arrow for each rule's force.

import package::common::math::{sin_turns, unit_or};
import package::flock::newest::places;
import package::flock::sorted::motion_at;
import package::measure::inspection::{Inspection, LINES_PER_ARROW, RING_LINES};
import package::render::between::previous_position;
import package::render::drawn::offset_between;
import package::render::line::{Line, Stroke, stroke_of};
import package::render::tint::ink;
import package::render::view::{clip_from_offset, view};

// An arrow is as long as the boid sees far at its maximum force, and half that at a quarter of it.
const LONGEST_ARROW: f32 = 1.6;
// However far off the boid is, its maximum force is drawn at least this long.
const FULL_ARROW_PIXELS: f32 = 130.0;
// The radius of the ring round the boid. Arrows start there, so that they do not hide a boid that is far off.
const RING_PIXELS: f32 = 7.0;
const OUTLINE_PIXELS: f32 = 1.2;

var<storage> inspection: Inspection;
var<storage> neighbors: array<u32>;

fn drawn_offset(index: u32) -> vec3f {
    let later = places[index].position;
    return offset_between(previous_position(index, later, view.has_previous), later);
}

fn link(center: vec3f, neighbor: u32) -> Line {
    let offset = drawn_offset(neighbor) - center;
    let short_way = offset - f32(view.wraps) * view.world_size * round(offset / view.world_size);
    return Line(center, center + short_way, vec2f(1.0), vec4f(ink(), 0.55));
}

// Part of a circle with two radii for axes, `half_turns` to each side of the first.
fn arc(center: vec3f, axes: mat2x3f, half_turns: f32, number: u32, width: f32, opacity: f32) -> Line {
    let turns = half_turns * ((f32(number % RING_LINES) + vec2f(0.0, 1.0)) * 2.0 / f32(RING_LINES) - 1.0);
    let start = center + axes * vec2f(sin_turns(turns.x + 0.25), sin_turns(turns.x));
    let end = center + axes * vec2f(sin_turns(turns.y + 0.25), sin_turns(turns.y));
    return Line(start, end, vec2f(width), vec4f(ink(), opacity));
}

// Each arrow is four lines: the outlines of its shaft and its head, and then those two themselves.
fn arrow(boid: vec3f, pixel: f32, number: u32) -> Line {
    let force = inspection.forces[number / LINES_PER_ARROW];
    let share = sqrt(length(force.acceleration) / max(inspection.max_force, 1e-9));
    let size = max(inspection.reach, FULL_ARROW_PIXELS * pixel) * min(share, LONGEST_ARROW);
    let head = min(13.0 * pixel, 0.3 * size);
    let direction = unit_or(force.acceleration, vec3f());
    let tail = boid + direction * min(RING_PIXELS * pixel, size - head);
    let neck = boid + direction * (size - head);

    var color = unpack4x8unorm(force.color);
    var outline = 0.0;
    if number % LINES_PER_ARROW < 2u {
        // Black or white, whichever differs more from the arrow. One of the two then stands out from any backdrop.
        color = vec4f(vec3f(select(1.0, 0.0, dot(color.rgb, vec3f(0.3, 0.6, 0.1)) > 0.4)), 0.85 * color.a);
        outline = OUTLINE_PIXELS;
    }
    if number % 2u == 0u {
        return Line(tail, neck, vec2f(3.0 + 2.0 * outline), color);
    }
    let beyond = direction * outline * pixel;
    let base = 0.9 * head / pixel + 3.5 * outline;
    return Line(neck - beyond, boid + direction * size + 2.5 * beyond, vec2f(base, 0.0), color);
}

@vertex
fn highlight_vertex(@builtin(vertex_index) vertex: u32) -> Stroke {
    let center = drawn_offset(inspection.index);
    if vertex / 6u < inspection.neighbors {
        return stroke_of(link(center, neighbors[vertex / 6u]), vertex);
    }
    let number = vertex / 6u - inspection.neighbors;
    let pixel = max(dot(center, view.forward), view.near) / view.focal_pixels * max(view.pixels.y / 720.0, 0.7);
    // The field of view is shown by its slice along the heading that most faces the eye, and by the blind cone's rim.
    let heading = unit_or(motion_at(inspection.index).velocity, view.right);
    let aside = unit_or(cross(heading, view.forward), view.up);
    let slice = inspection.reach * mat2x3f(heading, aside);
    let rim = vec2f(sin_turns(inspection.half_view + 0.25), sin_turns(inspection.half_view));
    let facing = mat2x3f(view.right, view.up);

    var line = arc(center, slice, inspection.half_view, number, 1.6, 0.9);
    let ring = number / RING_LINES;
    if ring == 0u {
        let corner = select(select(center, line.start, vertex % 6u == 0u), line.end, vertex % 6u == 1u);
        return Stroke(clip_from_offset(corner), vec2f(0.0, 1.0), vec4f(ink(), 0.1));
    } else if ring == 2u {
        line = arc(center, inspection.reach * facing, 0.5, number, 1.0, 0.3);
    } else if ring == 3u {
        let axes = inspection.reach * rim.y * mat2x3f(aside, cross(heading, aside));
        line = arc(center + slice[0] * rim.x, axes, 0.5, number, 1.0, select(0.6, 0.0, view.is_flat != 0u));
    } else if ring == 4u {
        line = arc(center, RING_PIXELS * pixel * facing, 0.5, number, 1.6, 1.0);
    } else if number >= 5u * RING_LINES + 2u {
        line = arrow(center, pixel, number - 5u * RING_LINES - 2u);
    } else if ring == 5u {
        line.start = center;
        line.end = center + slice * (rim * vec2f(1.0, f32(number % 2u) * 2.0 - 1.0));
        line.color.a *= f32(inspection.half_view < 0.499);
    }
    return stroke_of(line, vertex);
}
