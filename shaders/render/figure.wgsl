// An animal as it is drawn in this frame, and the bins that sort them by species and level of detail.

const MESH_LEVELS: u32 = 3u;
// Each species has a bin for each level of mesh. After those comes one for all splats. This one is the hunters'.
const HUNTER_BIN: u32 = 31u;

struct Figure {
    offset: vec3f,
    length: f32,
    heading: vec3f,
    bank: f32,
    beat: f32,
    effort: f32,
    // The share of the light that reaches it.
    daylight: f32,
    opacity: f32,
    // From 0 to 1, so that no two are quite alike.
    seed: f32,
}

// Scales its paint.
fn tone_of(figure: Figure) -> f32 {
    return 0.8 + 0.2 * figure.seed;
}

// The second half of a figure. The first is its offset and length.
fn pack_figure(figure: Figure) -> vec4u {
    return vec4u(
        pack2x16snorm(figure.heading.xy),
        pack2x16snorm(vec2f(figure.heading.z, figure.bank * 2.0 / TAU)),
        pack2x16unorm(vec2f(figure.beat, figure.effort)),
        pack2x16unorm(vec2f(figure.daylight, 0.0)) | pack4x8unorm(vec4f(0.0, 0.0, figure.opacity, figure.seed)),
    );
}

fn unpack_figure(first: vec4f, second: vec4u) -> Figure {
    let attitude = vec4f(unpack2x16snorm(second.x), unpack2x16snorm(second.y));
    let rest = vec4f(unpack2x16unorm(second.z), unpack2x16unorm(second.w));
    let bytes = unpack4x8unorm(second.w);
    return Figure(first.xyz, first.w, attitude.xyz, attitude.w * 0.5 * TAU, rest.x, rest.y, rest.z, bytes.z, bytes.w);
}

// Columns: its left, its back and its nose.
fn world_from_body(figure: Figure) -> mat3x3f {
    let right = right_of(figure.heading);
    let up = cross(right, figure.heading);
    let cosine = cos(figure.bank);
    let sine = sin(figure.bank);
    return mat3x3f(up * sine - right * cosine, up * cosine + right * sine, figure.heading);
}
