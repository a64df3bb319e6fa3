// What the splats that are drawn by compute leave in each pixel. Only integer sums and maxima are taken, so the order of
// the threads cannot matter, and a still scene gives a still picture.
//
// A pixel's opacity comes from the sum of its splats' optical depths. Its color needs their order, and is found by
// stochastic transparency (Enderton and others, 2010): each splat covers a sample with its opacity as the chance, and
// the sample takes the color of the nearest that does.

import package::render::view::view;

// A unit of optical depth is summed in this many parts. So one pixel holds the area of two million.
const PARTS: f32 = 2048.0;
// A sample has 6 bits for each of red, green and blue, and above those 14 for its priority.
const COLOR_LEVELS: f32 = 63.0;
const COLOR_SHIFTS: vec3u = vec3u(0u, 6u, 12u);
const PRIORITY_SHIFT: u32 = 18u;

// For each pixel: three samples, and the optical depth.
var<storage> splat_sums: array<vec4u>;

fn pixel_index(pixel: vec2u) -> u32 {
    return pixel.x + pixel.y * u32(view.pixels.x);
}

fn color_of(sample: u32) -> vec3f {
    return vec3f((vec3u(sample) >> COLOR_SHIFTS) & vec3u(u32(COLOR_LEVELS))) / COLOR_LEVELS;
}

// Premultiplied.
fn splats_at(pixel: vec2u) -> vec4f {
    let sums = splat_sums[pixel_index(pixel)];
    let color = (color_of(sums.x) + color_of(sums.y) + color_of(sums.z)) / 3.0;
    return vec4f(color, 1.0) * (1.0 - exp(-f32(sums.w) / PARTS));
}
