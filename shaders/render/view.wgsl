// What every drawing stage knows about the camera and the scene. Positions are offsets from the eye.

// A species as it is drawn.
struct Look {
    // The mean paint: a color, and how much it mirrors.
    paint: vec4f,
    // For a body of length 1: the area of all but its wings, seen along each axis...
    area: vec3f,
    wing_area: f32,
    // ...and half of its size along each.
    half_size: vec3f,
    length: f32,
}

struct View {
    eye: vec3f,
    // Seconds simulated, for all that moves by itself.
    time: f32,
    right: vec3f,
    // Pixels across for something as wide as it is far away.
    focal_pixels: f32,
    up: vec3f,
    near: f32,
    forward: vec3f,
    // From 0 at the earlier state to 1 at the later.
    blend: f32,
    world_size: vec3f,
    // Meters that stand for the scale of the whole picture, which haze is set by.
    stage: f32,
    pixels: vec2f,
    count: u32,
    bin_count: u32,
    // The least size, in pixels, for each level of mesh.
    level_pixels: vec3f,
    looks: array<Look, MAX_SPECIES>,
    // x is the length; a uniform array's items must be 16 bytes.
    predator_sizes: array<vec4f, MAX_PREDATORS>,
}

@group(0) @binding(0) var<uniform> view: View;

// Depth is reversed and has no far end, so it is precise at any distance.
fn clip_from_offset(offset: vec3f) -> vec4f {
    let across = vec2f(dot(offset, view.right), dot(offset, view.up));
    return vec4f(across * 2.0 * view.focal_pixels / view.pixels, view.near, dot(offset, view.forward));
}

fn ray_through(pixel: vec2f) -> vec3f {
    let across = (pixel - 0.5 * view.pixels) / view.focal_pixels;
    return normalize(view.forward + across.x * view.right - across.y * view.up);
}
