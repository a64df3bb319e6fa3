// What the ground is covered with: sand under water, a frosted pasture at dusk, dry grass by day, and for figures a grid.

import package::common::math::sin_turns;
import package::render::light::{DUSK, NIGHT, WATER, is_scenery};
import package::render::noise::{NEXT_OCTAVE, coverage, fade, filtered_noise};
import package::render::view::{no_unroll, view};

// Noise about 0, in which each octave has the same share however many are too fine to be seen. A pixel is `blur` across.
fn mottle(place: vec2f, blur: f32, octaves: u32) -> f32 {
    var point = place;
    var size = 1.0;
    var sum = 0.0;
    for (var octave = 0u; octave < no_unroll(octaves); octave++) {
        sum += filtered_noise(point, blur / size) - 0.5;
        point = NEXT_OCTAVE * point * 1.3 + 5.0;
        size /= 2.7;
    }
    return sum;
}

fn grid_lines(place: vec2f, blur: f32) -> f32 {
    let spacing = 0.05 * max(view.world_size.x, view.world_size.z);
    let to_line = (0.5 - abs(fract(place / spacing) - 0.5)) * spacing;
    return coverage(0.5 * blur - min(to_line.x, to_line.y), blur) * fade(0.05, 0.3, blur / spacing);
}

// Its color at a place's x and z, where it rises by `steepness` in a meter. A pixel is `blur` meters across.
fn soil(place: vec2f, steepness: f32, blur: f32) -> vec3f {
    if !is_scenery() {
        return select(vec3f(0.8), vec3f(0.02, 0.028, 0.045), NIGHT) * (1.0 + select(-0.2, 0.6, NIGHT) * grid_lines(place, blur));
    }
    let patches = mottle(place / 45.0, blur / 45.0, 3u);
    let tufts = mottle(place / 2.2, blur / 2.2, 5u);
    let is_bare = smoothstep(0.6, 0.85, steepness + 0.15 * (patches + tufts));
    let rock = vec3f(0.24, 0.2, 0.17) * (1.0 + 0.7 * tufts);
    if WATER {
        let ripples = sin_turns(2.2 * place.x + 9.0 * patches + 0.6 * tufts) * fade(0.05, 0.2, blur);
        return mix(vec3f(0.42, 0.36, 0.26) * (1.0 + 0.1 * ripples + 0.2 * tufts), rock, is_bare);
    }
    let green = select(vec3f(0.15, 0.165, 0.04), vec3f(0.2, 0.24, 0.12), DUSK);
    let dry = select(vec3f(0.36, 0.265, 0.095), vec3f(0.6, 0.52, 0.38), DUSK);
    let earth = select(vec3f(0.3, 0.17, 0.085), vec3f(0.26, 0.2, 0.15), DUSK);
    let grass = mix(green, dry, smoothstep(-0.55, 0.3, patches + 0.35 * tufts));
    return mix(mix(grass, earth, smoothstep(0.45, 0.8, patches - 0.5 * tufts)) * (1.0 + 0.4 * tufts), rock, is_bare);
}
