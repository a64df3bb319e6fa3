// Specks adrift in the water, which show how the camera moves. They fill a box that repeats all through the world.

import package::common::math::largest;
import package::common::random::random_in_cube;
import package::render::noise::fade;
import package::render::splat::{SPLAT_BLUR, Splat};
import package::render::tone::tone_map;
import package::render::view::{clip_from_offset, view};

// The box's side, and a speck's radius, as shares of the world's size.
const SPECK_BOX: f32 = 0.4;
const SPECK_RADIUS: f32 = 1.1e-4;

fn speck(number: u32) -> Splat {
    let size = largest(view.world_size);
    let own = random_in_cube(number + 77777u);
    let drift = view.time * (vec3f(0.004, -0.001, 0.002) + 0.0015 * own);
    let within = fract(0.5 * random_in_cube(number) + drift - view.eye / (SPECK_BOX * size)) - 0.5;
    let clip = clip_from_offset(within * SPECK_BOX * size);
    let depth = max(clip.w, 1e-4 * size);
    let radius = SPECK_RADIUS * size * (0.5 + 1.2 * own.x * own.x) * view.focal_pixels / depth;
    // Near ones are out of focus, and so large and faint.
    let blurred = length(vec3f(radius, SPLAT_BLUR, 2e-4 * size * view.focal_pixels / depth));
    let presence = fade(0.3, 0.5, length(within)) * smoothstep(0.01 * size, 0.04 * size, clip.w);
    let color = tone_map(vec3f(0.35, 0.7, 0.85) * (0.8 + 0.5 * own.y));
    let opacity = 1.6 * presence * radius * radius / (blurred * blurred);
    let size_if_seen = blurred * f32(opacity > 0.0);
    return Splat(clip.xyz / depth, opacity, size_if_seen, 0.0, size_if_seen, 0.0, color);
}
