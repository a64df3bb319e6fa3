// Draws the splats by compute, with a thread for each. Millions of triangles of a few pixels waste most of a
// rasterizer's work, and some GPUs have hardly any rasterizer.

import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::render::ellipse::{cells_within, falloff_at, has_cell, next_cell, reach_of};
import package::render::splat::{PackedSplat, unpack_splat};
import package::render::splat_sums::{COLOR_LEVELS, COLOR_SHIFTS, PARTS, PRIORITY_SHIFT, pixel_index};
import package::render::view::view;

// Which of the two depth textures is the layer's.
override MULTISAMPLED: bool = false;
// An opacity of 1 would have an infinite optical depth.
const MOST_OPACITY: f32 = 0.998;
// A splat that covers a sample has at least this priority, and more the nearer it is. One that does not has less, and
// gives its color only if none covers.
const COVERS: f32 = 1024.0;
const PRIORITIES_PER_OCTAVE: f32 = 512.0;
const MOST_PRIORITY: f32 = 16383.0;

var<storage> placements: array<vec4f>;
var<storage> instance_data: array<vec4u>;
var<storage> bin_starts: array<u32>;
// As splat_sums.wgsl reads them.
var<storage, read_write> sums: array<array<atomic<u32>, 4>>;
var depth: texture_depth_2d;
var multisampled_depth: texture_depth_multisampled_2d;

// Whether something opaque is nearer in all of a pixel. Depth is reversed.
fn is_hidden(pixel: vec2u, own_depth: f32) -> bool {
    if !MULTISAMPLED {
        return textureLoad(depth, pixel, 0) >= own_depth;
    }
    if textureLoad(multisampled_depth, pixel, 0) < own_depth {
        return false;
    }
    let second = textureLoad(multisampled_depth, pixel, 1);
    let third = textureLoad(multisampled_depth, pixel, 2);
    let fourth = textureLoad(multisampled_depth, pixel, 3);
    return min(second, min(third, fourth)) >= own_depth;
}

fn pack_color(color: vec3f, dither: f32) -> u32 {
    return dot(vec3u(color * COLOR_LEVELS + dither) << COLOR_SHIFTS, vec3u(1u));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let slot = bin_starts[view.bin_count - 1u] + thread_index(thread);
    if slot >= bin_starts[view.bin_count] {
        return;
    }
    let splat = unpack_splat(PackedSplat(placements[slot], instance_data[slot]));
    let color = saturate(splat.color);

    // In pixels, with y downward.
    let center = (0.5 + vec2f(0.5, -0.5) * splat.center.xy) * view.pixels - 0.5;
    let ellipse = vec3f(splat.width, -splat.shear, splat.height);
    let pixels = cells_within(center, reach_of(ellipse), view.pixels);
    // Nearer than the near plane, nothing is drawn.
    let is_drawn = splat.center.z <= 1.0;
    // A random number for each sample. They are the boid's own, so that it does not flicker as it moves.
    let chances = clamp(fract(splat.seed + vec3f(0.0, 1.0, 2.0) / 3.0), vec3f(1e-3), vec3f(0.999));
    let colors = vec3u(pack_color(color, chances.y), pack_color(color, chances.z), pack_color(color, chances.x));
    let nearness = clamp(MOST_PRIORITY + PRIORITIES_PER_OCTAVE * log2(splat.center.z), COVERS, MOST_PRIORITY);

    for (var pixel = pixels.first; is_drawn & has_cell(pixels, pixel); pixel = next_cell(pixels, pixel)) {
        let falloff = falloff_at(ellipse, vec2f(pixel) - center);
        if falloff > 0.0 && !is_hidden(pixel, splat.center.z) {
            let opacity = min(splat.opacity * falloff * falloff, MOST_OPACITY);
            let priorities = select(COVERS * opacity / chances, vec3f(nearness), vec3f(opacity) >= chances);
            let samples = (vec3u(priorities) << vec3u(PRIORITY_SHIFT)) | colors;
            let index = pixel_index(pixel);
            atomicMax(&sums[index][0], samples.x);
            atomicMax(&sums[index][1], samples.y);
            atomicMax(&sums[index][2], samples.z);
            // Rounding at random keeps the sum right for boids that are each too faint to count.
            atomicAdd(&sums[index][3], u32(-log(1.0 - opacity) * PARTS + chances.x));
        }
    }
}
