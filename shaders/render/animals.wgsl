// Draws the listed figures into a layer of their own, with premultiplied alpha.

@group(0) @binding(1) var<storage> spots: array<vec4f>;
@group(0) @binding(2) var<storage> traits: array<vec4u>;
@group(0) @binding(3) var<storage> bin_starts: array<u32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) front: vec4f,
    @location(3) back: vec4f,
    // Its bin, 1 on a wing, and its body's stroke.
    @location(4) tags: vec4u,
}

// Taken at the centroid, since thin triangles would extrapolate wildly to a pixel's center.
struct Skin {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) offset: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) front: vec4f,
    @location(3) @interpolate(perspective, centroid) back: vec4f,
    @location(4) @interpolate(flat) opacity: f32,
}

@vertex
fn mesh_vertex(vertex: Vertex, @builtin(instance_index) instance: u32) -> Skin {
    let slot = bin_starts[vertex.tags.x] + instance;
    let figure = unpack_figure(spots[slot], traits[slot]);
    var surface = Surface(vertex.position, vertex.normal);
    if vertex.tags.z == SWIMS {
        surface = swim(surface, figure);
    } else if vertex.tags.z == FLIES && vertex.tags.y != 0u {
        surface = flap(surface, figure);
    }
    let body = world_from_body(figure);
    let offset = figure.offset + body * surface.position * figure.length;
    let tone = vec4f(vec3f(figure.tone), 1.0);
    return Skin(
        clip_from_offset(offset),
        offset,
        body * surface.normal,
        vertex.front * vertex.front * tone,
        vertex.back * vertex.back * tone,
        figure.opacity,
    );
}

@fragment
fn mesh_fragment(skin: Skin, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = unit_or(select(-skin.normal, skin.normal, is_front), UP);
    let paint = saturate(select(skin.back, skin.front, is_front));
    return vec4f(shade(paint, normal, skin.offset), 1.0) * skin.opacity;
}

struct Blot {
    @builtin(position) clip: vec4f,
    @location(0) from_center: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

// One triangle around each splat's ellipse.
@vertex
fn splat_vertex(@builtin(vertex_index) vertex: u32) -> Blot {
    let slot = bin_starts[view.bin_count - 1u] + vertex / 3u;
    let spot = spots[slot];
    let halves = traits[slot];
    let corner = select(vec2f(1.7321 * (2.0 * f32(vertex % 3u) - 1.0), -1.0), vec2f(0.0, 2.0), vertex % 3u == 2u);
    let pixels = mat2x2f(unpack2x16float(halves.x), unpack2x16float(halves.y).yx) * corner;
    let color = vec4f(unpack2x16float(halves.z), unpack2x16float(halves.w).x, spot.w);
    return Blot(vec4f(spot.xy + 2.0 * pixels / view.pixels, spot.z, 1.0), corner, color);
}

@fragment
fn splat_fragment(blot: Blot) -> @location(0) vec4f {
    let falloff = max(1.0 - dot(blot.from_center, blot.from_center), 0.0);
    return vec4f(blot.color.rgb, 1.0) * min(blot.color.a * falloff * falloff, 1.0);
}
