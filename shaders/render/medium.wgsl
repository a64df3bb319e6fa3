// Shows the flow, as streaks that slide along it at its own speed, and the pheromone, as a haze.

const STREAK_LEGS: f32 = 8.0;
const HAZE_COLOR: vec3f = vec3f(0.95, 0.25, 0.45);

@group(0) @binding(1) var<storage> points: array<vec4f>;
@group(0) @binding(2) var<uniform> scent_grid: ScentGrid;
@group(0) @binding(3) var scent: texture_2d<u32>;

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

struct Puff {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) opacity: f32,
}

// A soft disc for each cell, wide enough that they blend.
@vertex
fn haze_vertex(@builtin(vertex_index) vertex: u32) -> Puff {
    let fear = fear_at(scent_grid, bitcast<f32>(textureLoad(scent, texel_of(vertex / 6u), 0).w));
    let cell = scent_grid.origin + (vec3f(scent_coords(scent_grid, vertex / 6u)) + 0.5) * scent_grid.side;
    let center = nearest_copy(cell - view.eye);
    let radius = 1.8 * largest(scent_grid.side);
    if fear < 0.01 || dot(center, view.forward) < radius {
        return Puff();
    }
    let place = vec2f((vec2u(0x2cu, 0x32u) >> vec2u(vertex % 6u)) & vec2u(1u)) * 2.0 - 1.0;
    let corner = clip_from_offset(center + radius * (place.x * view.right + place.y * view.up));
    return Puff(corner, place, fear * select(0.04, 0.2, view.is_flat != 0u));
}

@fragment
fn haze_fragment(puff: Puff) -> @location(0) vec4f {
    let left = saturate(1.0 - dot(puff.place, puff.place));
    return vec4f(HAZE_COLOR, 1.0) * puff.opacity * left * left * left;
}
