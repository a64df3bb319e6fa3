// The fine patterns on a body that is close. Each fades to the body's plain paint before it is too small for the pixels.

import package::common::math::{largest, sin_turns};
import package::render::noise::{cell_value, coverage, fade, filtered_noise, sloped_noise};

const BARE: u32 = 0u;
const SCALES: u32 = 1u;
const SHARK_SKIN: u32 = 2u;
const FIN_RAYS: u32 = 3u;
const SPOTTED_PLUMAGE: u32 = 4u;
const BARRED_PLUMAGE: u32 = 5u;
const FRINGED_FEATHER: u32 = 6u;
const BARRED_FEATHER: u32 = 7u;
const FUR: u32 = 8u;
const FIRST_TEXTURE: u32 = 9u;

// Whether any body has the skin of a fish or a shark, whether any has feathers, and whether any has fur.
override ANY_FISH_SKIN: bool = true;
override ANY_FEATHERS: bool = true;
override ANY_FUR: bool = false;

const BUFF: vec3f = vec3f(0.5, 0.38, 0.24);

// A point on a body.
struct Patch {
    paint: vec4f,
    // On a trunk: how far back from the nose, and how far round from the belly at -1 to the back at 1. On a fin: how far
    // out and how far back. On a feather: how far along and how far across. In fur: how far along the hair
    // and how far across it.
    place: vec2f,
    // How much of each of those a pixel spans.
    blur: vec2f,
    markings: f32,
    // Random numbers from 0 to 1, for the animal and for the feather.
    seed: f32,
    feather: f32,
}

struct Skin {
    paint: vec4f,
    // Tilts the normal, forward and upward.
    tilt: vec2f,
}

// One of many scales or small feathers that overlap like the tiles of a roof.
struct Tile {
    // How far the point is from the tile's rounded tip, and from its middle line.
    to_tip: f32,
    aside: f32,
    // How far it is behind the tips of the row in front.
    uncovered: f32,
    // Its own random numbers, from -0.5 to 0.5.
    own: vec2f,
    // From 1 when tiles are many pixels across to 0 when they are too small to draw.
    sharpness: f32,
    blur: f32,
}

// Each tile is about 1 by 1 in `place`.
fn tile_at(place: vec2f, blur: vec2f) -> Tile {
    let row = floor(place.x);
    // For the row in front, and for this one.
    let columns = place.y + 0.5 * (row - vec2f(1.0, 0.0));
    let aside = fract(columns) - 0.5;
    let to_tip = vec2f(0.0, 1.0) + 0.85 - 3.0 * aside * aside - fract(place.x);
    let is_in_front = to_tip.x > 0.0;
    let cell = select(vec2f(row, columns.y), vec2f(row - 1.0, columns.x), is_in_front);
    let own = vec2f(cell_value(cell), cell_value(cell + 50.0)) - 0.5;
    let uncovered = select(-to_tip.x, fract(place.x) + 0.15 + 3.0 * aside.y * aside.y, is_in_front);
    let widest = max(blur.x, blur.y);
    let nearest = select(vec2f(to_tip.y, aside.y), vec2f(to_tip.x, aside.x), is_in_front);
    return Tile(nearest.x, nearest.y, uncovered, own, fade(0.3, 0.9, widest), widest + 0.04);
}

// A line of this half-width, which grows faint and not thin when the pixels are wider.
fn stroke(distance: f32, half_width: f32, blur: f32) -> f32 {
    return fade(0.0, half_width + blur, abs(distance)) * half_width / (half_width + blur);
}

fn scales(at: Patch, tile: Tile, mottle: vec3f) -> Skin {
    let back = at.place.x;
    let up = at.place.y;
    let past_gill = back + 0.11 * (up + 0.1) * (up + 0.1) - 0.205;
    let on_body = coverage(past_gill, at.blur.x + 0.002);
    let sharp = tile.sharpness * on_body * fade(0.8, 0.85, back);

    // A row of dark spots, of which no two fish have the same.
    let spots_along = back * (15.0 + 4.0 * at.seed) + 9.0 * at.seed;
    let own = cell_value(vec2f(spots_along, 250.0 * at.seed));
    let from_spot = length(vec2f((fract(spots_along) - 0.5) / 17.0, 0.12 * (up - 0.14 - 0.06 * own)));
    let spot_radius = (0.003 + 0.005 * own) * fade(0.3, 0.55 + 0.25 * fract(7.0 * at.seed), back);
    let spots = coverage(spot_radius - from_spot, at.blur.x + 0.004) * on_body * saturate(400.0 * spot_radius);

    let gill = stroke(past_gill, 0.005, at.blur.x) + 0.5 * stroke(back + 0.2 * up * up - 0.135, 0.003, at.blur.x);
    let mouth = stroke(up - 0.1 + 7.5 * back, 0.06, at.blur.y) * fade(0.06, 0.075, back);
    // The gill cover is a plate with fine ridges, and stands a little proud of the body.
    let on_cover = (1.0 - on_body) * smoothstep(0.13, 0.15, back);
    let ridges = on_cover * sin_turns(16.0 * up + 40.0 * back) * fade(-0.3, 0.0, up) * fade(0.015, 0.04, at.blur.y);
    let rim = on_cover * smoothstep(-0.02, 0.0, past_gill);
    let seam = sharp * fade(0.0, 0.2 + tile.blur, tile.uncovered);
    let shadow = (1.0 - 0.8 * spots) * (1.0 - 0.5 * gill) * (1.0 - 0.8 * mouth) * (1.0 - 0.1 * seam + 0.015 * sharp);

    // The sheen runs from rose to green over the flank and from scale to scale, and is golden on the gill cover.
    let sheen = 2.0 * mottle.x - 1.0 + 0.9 * sharp * tile.own.x + 0.9 * (at.seed - 0.5);
    let gold = (1.0 - on_body) * smoothstep(0.1, 0.17, back) + 0.7 * fade(0.0, 0.12, abs(up - 0.22));
    let pearl = 1.0 + vec3f(0.06, 0.01, -0.03) * sheen + gold * vec3f(0.05, 0.02, -0.13);
    // Now and then a scale is lost, and leaves a dull patch.
    let mirroring = at.paint.a * (1.0 - sharp * (0.12 * tile.own.y + 0.06 + 0.4 * f32(tile.own.y > 0.46)));
    let tilt = sharp * (0.08 * tile.own + vec2f(0.05 * (tile.to_tip - 0.6), 0.0)) + 0.06 * mottle.yz;
    return Skin(vec4f(at.paint.rgb * pearl * shadow, mirroring), tilt + vec2f(-0.35 * rim, 0.05 * (1.0 - on_body) + 0.05 * ridges));
}

fn shark_skin(at: Patch, tile: Tile, mottle: vec3f) -> Skin {
    let back = at.place.x;
    let up = at.place.y;
    let slit = (back - 0.168 - 0.16 * (up + 0.12) * (up + 0.12) + 0.02 * up) / 0.0155;
    let number = clamp(round(slit), 0.0, 4.0);
    let on_gills = fade(0.16, 0.24, abs(up + 0.11 - 0.012 * number) + 0.011 * (number - 1.4) * (number - 1.4));
    let gills = on_gills * stroke(slit - number, 0.11, at.blur.x / 0.0155);
    let fold = on_gills * fade(0.3, 0.55, abs(slit - number)) * (slit - number);
    // Seen from below, the mouth is an arch.
    let from_keel = 1.0 + up;
    let past_lip = back - 0.062 - 0.15 * from_keel * from_keel;
    let gape = 0.0045 * fade(0.3, 0.66, from_keel);
    let mouth = coverage(gape - abs(past_lip), at.blur.x + 0.001) * saturate(2000.0 * gape);
    let lip = fade(0.0, 0.016, abs(past_lip)) * sign(-past_lip) * fade(0.55, 0.75, from_keel);
    let nostril = fade(0.5, 1.0, length((at.place - vec2f(0.034, -0.36)) / vec2f(0.0025, 0.15)));
    // The muscles lie in chevrons, which show faintly through the skin of the flank.
    let muscle = sin_turns(36.0 * back + 3.0 * abs(up) + mottle.x) * smoothstep(0.25, 0.4, back) * fade(0.004, 0.012, at.blur.x);
    let grain = 1.0 + 0.45 * (mottle.x - 0.5) + 0.16 * tile.sharpness * tile.own.x;
    let shadow = 1.0 - 0.9 * max(gills, max(mouth, nostril));
    return Skin(at.paint * vec4f(vec3f(grain * shadow), shadow), vec2f(0.5 * fold - 0.6 * lip + 0.02 * muscle, 0.0) + 0.03 * mottle.yz);
}

// Each feather ends in a pale spot, and its gloss is its own.
fn spotted_plumage(at: Patch, tile: Tile, mottle: vec3f) -> Skin {
    let size = at.markings * (0.19 + 0.22 * tile.own.x);
    let spot = coverage(size - length(vec2f(0.8 * (tile.to_tip - 0.15 - 0.9 * abs(tile.aside) + 0.3 * tile.own.y), tile.aside)), tile.blur) * saturate(8.0 * size);
    let fringe = saturate(4.0 * at.markings) * (1.1 - at.markings) * fade(0.0, 0.12 + tile.blur, tile.to_tip);
    let gloss = 1.0 + (0.3 * tile.own.y + 0.9 * (mottle.x - 0.5)) * vec3f(0.7, -0.5, 0.7) * saturate(4.0 * at.paint.a);
    let barbs = 1.0 + 0.25 * sin_turns(6.0 * tile.aside * (1.0 + 0.5 * tile.to_tip) + tile.own.x) * fade(0.08, 0.16, tile.blur);
    let dark = vec4f(at.paint.rgb * gloss * barbs * (0.88 - 0.3 * at.markings + 0.12 * saturate(2.0 * tile.uncovered)), at.paint.a);
    let near = mix(dark, vec4f(BUFF, 0.0), max(0.75 * spot, 0.13 * fringe));
    return Skin(mix(at.paint, near, tile.sharpness), 0.16 * tile.sharpness * tile.own);
}

// Each feather is crossed by a dark bar, which shrinks to a spot where the markings are faint.
fn barred_plumage(at: Patch, tile: Tile) -> Skin {
    let from_bar = tile.to_tip - 0.5 + (2.6 + 0.8 * tile.own.y) * tile.aside * tile.aside + 0.3 * tile.own.x;
    let half_width = at.markings * (0.24 + 0.16 * tile.own.y) - (1.2 - at.markings) * abs(tile.aside);
    let bar = mix(0.35 * at.markings * at.markings, coverage(half_width - abs(from_bar), tile.blur + 0.06), tile.sharpness);
    let is_dark = fade(0.15, 0.4, largest(at.paint.rgb));
    // Dark feathers have pale edges, and only faint bars.
    let edge = is_dark * (0.4 + 0.6 * tile.own.x) * fade(0.0, 0.3, tile.to_tip) - (0.03 + 0.15 * is_dark) * fade(0.0, 0.5, tile.uncovered);
    let tone = 1.0 + tile.sharpness * (edge + (0.06 + 0.25 * is_dark) * tile.own.y) * (0.6 + 0.4 * at.markings);
    let shadow = 1.0 - mix(0.92, 0.4, is_dark) * bar * saturate(8.0 * at.markings);
    return Skin(at.paint * vec4f(vec3f(tone * shadow), 1.0), 0.06 * tile.sharpness * tile.own);
}

// A feather of the wing or the tail.
fn flight_feather(at: Patch, is_barred: bool) -> Skin {
    let along = at.place.x;
    let across = abs(at.place.y);
    let sharp = fade(0.5, 1.4, at.blur.y);
    let shaft = stroke(across, 0.1, at.blur.y);
    let barbs = sin_turns(70.0 * along - 3.0 * across + 9.0 * at.feather) * fade(0.003, 0.008, at.blur.x);
    let fringe = sharp * max(smoothstep(0.7, 1.0, across), smoothstep(0.975, 1.0, along));
    let bars = sin_turns((15.0 + 3.0 * at.feather) * along - 0.35 * across * across + at.feather) * fade(0.015, 0.04, at.blur.x);
    let bar = smoothstep(-0.35, 0.35, bars) * at.markings * (0.35 + 0.65 * smoothstep(0.12, 0.3, largest(at.paint.rgb)));
    let tone = (1.0 - bar) * (1.0 - 0.5 * shaft) * (1.0 + 0.07 * barbs + 0.3 * sharp * (at.feather - 0.5));
    let paint = mix(at.paint.rgb * tone, select(0.4 * BUFF, 1.3 * at.paint.rgb, is_barred), 0.45 * fringe);
    return Skin(vec4f(paint * (1.0 - 0.15 * sharp), at.paint.a), vec2f(0.1 * sharp * (at.feather - 0.5), 0.0));
}

// Short hair on a blotchy coat. Its markings are wavering dark stripes across the lie of the hair.
fn fur(at: Patch) -> Skin {
    let mottle = sloped_noise(at.place * vec2f(15.0, 13.0) + 100.0 * at.seed);
    let hairs = vec2f(110.0, 420.0);
    let hair = filtered_noise(at.place * hairs + 1.5 * mottle.yz, length(at.blur * hairs)) - 0.5;
    let wave = sin_turns(36.0 * at.place.x + 5.0 * at.place.y + 0.9 * mottle.x + 0.45 * hair);
    let stripe = mix(0.3, smoothstep(0.0, 0.9, wave), fade(0.006, 0.014, at.blur.x)) * (0.6 + 0.8 * mottle.x);
    let tone = (1.0 + 0.16 * (mottle.x - 0.5) + 0.26 * hair) * (1.0 - at.markings * (0.75 * stripe - 0.22));
    return Skin(at.paint * vec4f(vec3f(tone), 1.0), 0.035 * mottle.yz);
}

fn patterned(skin: u32, at: Patch) -> Skin {
    if ANY_FUR && skin == FUR {
        return fur(at);
    } else if ANY_FEATHERS && (skin == FRINGED_FEATHER || skin == BARRED_FEATHER) {
        return flight_feather(at, skin == BARRED_FEATHER);
    } else if ANY_FISH_SKIN && skin == FIN_RAYS {
        let rays = sin_turns(8.0 * at.place.y) * fade(0.035, 0.08, at.blur.y) * (1.0 - 0.6 * at.place.x);
        return Skin(at.paint * vec4f(vec3f(1.0 + 0.35 * rays), 1.0), vec2f());
    } else if !(ANY_FISH_SKIN || ANY_FEATHERS) || skin == BARE || skin >= FIRST_TEXTURE {
        return Skin(at.paint, vec2f());
    }
    var tiles = vec2f(44.0, 5.5);
    tiles = select(tiles, vec2f(420.0, 44.0), skin == SHARK_SKIN);
    tiles = select(tiles, vec2f(42.0, 7.5), skin == SPOTTED_PLUMAGE);
    tiles = select(tiles, vec2f(58.0, 5.0), skin == BARRED_PLUMAGE);
    let mottle = sloped_noise(at.place * vec2f(16.0, 2.6) + 100.0 * at.seed);
    // No rows are quite straight.
    let tile = tile_at(at.place * tiles + select(0.22, 0.4, skin >= SPOTTED_PLUMAGE) * mottle.yz + 100.0 * at.seed, at.blur * tiles);
    if ANY_FISH_SKIN && skin == SCALES {
        return scales(at, tile, mottle);
    } else if ANY_FISH_SKIN && skin == SHARK_SKIN {
        return shark_skin(at, tile, mottle);
    } else if ANY_FEATHERS && skin == SPOTTED_PLUMAGE {
        return spotted_plumage(at, tile, mottle);
    } else if ANY_FEATHERS {
        return barred_plumage(at, tile);
    }
    return Skin(at.paint, vec2f());
}
