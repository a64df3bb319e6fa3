// The fine patterns on a body that is close. Each fades out before it is too small for the pixels.

import package::common::math::sin_turns;
import package::render::noise::{cell_value, coverage, fade, filtered_noise, noise, sloped_noise};

const SCALES: u32 = 1u;
const SHARK_SKIN: u32 = 2u;
const FIN_RAYS: u32 = 3u;
const FEATHERS: u32 = 4u;
const FIRST_TEXTURE: u32 = 5u;

struct Skin {
    paint: vec4f,
    // Tilts the normal, forward and upward.
    tilt: vec2f,
}

// `place` is how far back from the nose and how far up the flank, and a pixel is `blur` body lengths across.
fn scales(paint: vec4f, place: vec2f, blur: f32, seed: f32) -> Skin {
    let behind_head = smoothstep(0.19, 0.21, place.x + 0.05 * place.y * place.y);
    let lattice = vec2f(place.x * 50.0 + place.y * 6.5, place.x * 50.0 - place.y * 6.5) + 100.0 * seed;
    let sharp = fade(0.005, 0.016, blur) * behind_head;
    let within = fract(lattice);
    let rim = smoothstep(0.7, 1.0, max(within.x, within.y));
    let scale = vec2f(cell_value(lattice), cell_value(lattice + 50.0)) - 0.5;
    let crease = sloped_noise(place * vec2f(13.0, 2.4) + 100.0 * seed);

    // A row of dark spots behind the gills, under a line of gold and green.
    let spot = vec2f((fract(place.x * 17.0) - 0.5) / 17.0, 0.085 * (place.y - 0.3));
    let spots = coverage(0.0085 * fade(0.3, 0.75, place.x) - length(spot), blur + 0.005) * behind_head;
    let stripe = fade(0.0, 0.16, abs(place.y - 0.42));
    let pearl = 1.0 + vec3f(0.16, 0.0, 0.1) * (2.0 * crease.x - 1.0) + stripe * vec3f(-0.1, 0.15, -0.2);
    let gill = fade(0.0, 0.006 + blur, abs(place.x + 0.05 * place.y * place.y - 0.2)) * 0.006 / (0.006 + blur);
    let mouth = fade(0.0, 0.16, abs(place.y - 0.1 + 9.0 * place.x)) * fade(0.06, 0.08, place.x);
    let shadow = (1.0 - 0.8 * spots) * (1.0 - 0.45 * gill) * (1.0 - 0.7 * mouth) * (1.0 - 0.15 * rim * sharp);
    let tilt = 0.06 * scale * sharp + (0.07 - 0.035 * behind_head) * crease.yz + vec2f(0.0, 0.1 * (1.0 - behind_head));
    return Skin(vec4f(paint.rgb * pearl * shadow, paint.a), tilt);
}

fn shark_skin(paint: vec4f, place: vec2f, blur: f32) -> Skin {
    let mottle = noise(place * vec2f(26.0, 4.0)) + filtered_noise(place * vec2f(140.0, 16.0), blur * 140.0);
    return Skin(paint * vec4f(vec3f(0.8 + 0.2 * mottle), 1.0), vec2f());
}

// On a fin or a wing, `place` is how far out along it and how far back across it. On a trunk it is as `scales` says.
fn patterned(skin: u32, paint: vec4f, place: vec2f, blur: f32, seed: f32) -> Skin {
    if skin == SCALES {
        return scales(paint, place, blur, seed);
    } else if skin == SHARK_SKIN {
        return shark_skin(paint, place, blur);
    }
    let rays = f32(skin == FIN_RAYS) * 0.5 * sin_turns(11.0 * place.y) * fade(0.0015, 0.005, blur);
    let quills = f32(skin == FEATHERS) * sin_turns(17.0 * place.x - 2.5 * place.x * place.y) * place.y;
    return Skin(paint * vec4f(vec3f(1.0 + 0.35 * rays + 0.45 * quills * fade(0.01, 0.03, blur)), 1.0), vec2f());
}
