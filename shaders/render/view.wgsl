// What every drawing stage knows about the camera and the scene. Positions are offsets from the eye.

import package::common::math::largest;
import package::flock::boid::{MAX_PREDATORS, MAX_SPECIES};

// A species as it is drawn.
struct Look {
    // The mean paint from the side and from above: a color, and how much it mirrors.
    paints: array<vec4f, 2>,
    // For a body of length 1: the area of all but its wings, seen along each axis...
    area: vec3f,
    wing_area: f32,
    // ...and half of its size along each.
    half_size: vec3f,
    length: f32,
    // The least size, in pixels, for each level of mesh.
    level_pixels: vec3f,
    // The species' key of that name.
    variety: f32,
    // A color in place of its own, in sRGB, unless its alpha is 0.
    tint: vec4f,
    // In radians: about how far it rocks from side to side.
    rocking: f32,
    // As in bend.wgsl.
    stroke: u32,
    // A walker's, as in its `Gait`.
    beat_rate_per_speed: f32,
    is_on_ground: u32,
    // Its area and half of its size with its wings closed, and how far its middle is then above its feet.
    perched_area: vec3f,
    perched_lift: f32,
    perched_half_size: vec3f,
    // How far its middle is above its lowest point, at rest.
    lift: f32,
    // A flier that is slower than this is landing, or taking off.
    @size(16) landing_speed: f32,
}

// Its length or its span, whichever is greater. A boid's level of detail goes by this.
fn size_in_lengths(look: Look) -> f32 {
    return 2.0 * largest(look.half_size);
}

struct PredatorLook {
    length: f32,
    // As in bend.wgsl.
    stroke: u32,
    // The bin of its body's finest mesh, and the least length in pixels for that.
    first_bin: u32,
    fine_pixels: f32,
    // A walker's, as in its `Gait`.
    beat_rate_per_speed: f32,
    // How far its middle is above its position, in its lengths.
    @size(12) lift: f32,
}

const PALETTE: u32 = 9u;

struct View {
    eye: vec3f,
    // Seconds simulated, for all that moves by itself.
    time: f32,
    right: vec3f,
    // The focal length, in pixels.
    focal_pixels: f32,
    up: vec3f,
    near: f32,
    forward: vec3f,
    // From 0 at the previous state to 1 at the later.
    blend: f32,
    world_size: vec3f,
    // The scale of the whole picture, in meters. It sets how thick the distance fog is.
    scale: f32,
    pixels: vec2f,
    // In pixels, rightward and upward: how far the line of sight is from the middle of the picture, in this exposure.
    shift: vec2f,
    // The most boids that the buffers hold. Fewer may be alive.
    slot_count: u32,
    bin_count: u32,
    // The number of exposures so far in this picture, counting this one.
    exposures: u32,
    // The picture's pixels along each side of one of the backdrop's.
    backdrop_scale: f32,
    // The height of the land or the seabed.
    floor: f32,
    // Boids this close to the eye shrink away, so that they do not block the view from a ridden animal.
    shrink_within: f32,
    has_previous: u32,
    // Always 0, which the compiler cannot know. See `no_unroll`.
    zero: u32,
    // The up direction of a body that is not banked.
    upright: vec3f,
    is_flat: u32,
    wraps: u32,
    color_by: u32,
    // Steps taken, and the seconds in one.
    step: u32,
    dt: f32,
    // In steps: a trail's segment, and all of it.
    trail_segment: u32,
    trail_span: u32,
    // The speed at the top of the color scale.
    top_speed: f32,
    // Whether a wrapped world is drawn about the point that the camera follows, and the offset to that point.
    recenters: u32,
    to_middle: vec3f,
    // How far from the eye boids shade one another; 0 if they do not.
    shadow_reach: f32,
    @size(16) predator_count: u32,
    // In sRGB: the stops of the color scale, or the colors of the groups and then that of no group.
    palette: array<vec4f, PALETTE>,
    looks: array<Look, MAX_SPECIES>,
    predators: array<PredatorLook, MAX_PREDATORS>,
}

var<uniform> view: View;

// Unrolled, the backdrops run a little faster, but take a software driver three times as long to compile.
override ROLLS_LOOPS: bool = false;

// Returns a loop's count. With ROLLS_LOOPS it hides the count from the compiler, which then cannot unroll the loop.
fn no_unroll(count: u32) -> u32 {
    return count + select(0u, view.zero, ROLLS_LOOPS);
}

// The offset to the copy of a point that is drawn.
fn nearest_copy(offset: vec3f) -> vec3f {
    return offset - f32(view.recenters) * view.world_size * round((offset - view.to_middle) / view.world_size);
}

// Depth is reversed and has no far end, so it is precise at any distance.
fn clip_from_offset(offset: vec3f) -> vec4f {
    let depth = dot(offset, view.forward);
    let across = vec2f(dot(offset, view.right), dot(offset, view.up)) * view.focal_pixels + view.shift * depth;
    return vec4f(across * 2.0 / view.pixels, view.near, depth);
}

fn ray_through(pixel: vec2f) -> vec3f {
    let across = ((pixel - 0.5 * view.pixels) * vec2f(1.0, -1.0) - view.shift) / view.focal_pixels;
    return normalize(view.forward + across.x * view.right + across.y * view.up);
}
