// The land under the starlings: a mere with beds of reeds, and then fields between rows of trees. Each row is a
// curtain that stands in a ring about the world, so that the rows slide past each other as the camera moves.

import package::common::math::{TAU, largest, sin_turns};
import package::flock::ground::GROUND;
import package::render::backdrop::sky::evening_sky;
import package::render::dusk::dusk_haze;
import package::render::noise::{NEXT_OCTAVE, cell_value, coverage, filtered_noise, noise, rough_noise};
import package::render::view::{no_unroll, view};

// Whether the eye is a watcher's on the ground.
override STANDING: bool = false;

const TREE_ROWS: u32 = 6u;
const TREE_SPACING: f32 = 11.0;
const TREE_HEIGHT: f32 = 21.0;
const REED_ROWS: u32 = 6u;
const REED_HEIGHT: f32 = 2.2;
const REED_SPACING: f32 = 0.19;
const FOLIAGE: vec3f = vec3f(0.008, 0.009, 0.008);
const REEDS: vec3f = vec3f(0.032, 0.022, 0.015);

// A line of sight over the land. A pixel spans `blur` radians.
struct Sight {
    // Its height counts from the ground.
    origin: vec3f,
    direction: vec3f,
    blur: f32,
    // How far it has come from the eye.
    traveled: f32,
}

fn mere_radius() -> f32 {
    return max(0.95 * max(view.world_size.x, view.world_size.z), 300.0);
}

// Mist lies thickest on the ground.
fn misted(color: vec3f, direction: vec3f, distance: f32, height: f32) -> vec3f {
    let thickness = (1.0 + 1.3 * exp(-height / 5.0)) * distance / (11.0 * mere_radius());
    return mix(dusk_haze(direction), color, exp(-thickness * (0.4 + 0.5 * thickness)));
}

// How much of a pixel a row covers, `along` it and `height` up. All in meters.
fn tree_row(along: f32, height: f32, row: f32, blur: f32) -> f32 {
    let place = vec2f(along, height + 50.0 * row);
    let leaves = filtered_noise(place * 0.42, blur * 0.42) + 0.8 * filtered_noise(place * 1.1, blur * 1.1)
        + 0.8 * filtered_noise(place * 2.9, blur * 2.9) - 1.3;
    // Trees stand in copses, with a hedge between.
    let hedge = 2.0 + 5.0 * noise(vec2f(along / 14.0, row + 0.5));
    var inside = hedge - height + 1.8 * leaves;
    let nearest = round(along / TREE_SPACING);
    for (var side = 0u; side < no_unroll(2u); side++) {
        let tree = vec2f(nearest - f32(side), 9.0 * row);
        let chance = cell_value(tree);
        let copse = smoothstep(0.5 - 0.07 * row, 0.7, noise(tree * vec2f(0.13, 1.0) + 3.0) + 0.4 * (chance - 0.5));
        let tall = TREE_HEIGHT * (0.5 + 0.5 * fract(7.0 * chance)) * sqrt(copse) + 0.01;
        let from_trunk = along - (tree.x + 0.35 + 0.3 * fract(31.0 * chance)) * TREE_SPACING;
        let half_size = tall * vec2f(0.27 + 0.14 * fract(13.0 * chance), 0.42);
        let crown = (1.0 - length(vec2f(from_trunk, height - 0.58 * tall) / half_size)) * half_size.x;
        // Boughs fan out from the top of the trunk.
        let fan = from_trunk / (max(height - 0.1 * tall, 0.0) + abs(from_trunk) + 0.5);
        let boughs = filtered_noise(vec2f(24.0 * fan + 1.3 * leaves + 99.0 * chance, 0.2 * height), 1.6 * blur) - 0.5;
        let trunk = min(0.022 * tall - abs(from_trunk), 0.5 * tall - height);
        let foliage = min(0.55 * crown, 0.4 + 0.1 * crown) + (leaves + 1.3 * boughs) * saturate(tall / 8.0);
        inside = max(inside, max(foliage, trunk));
    }
    // Twigs thin out toward the edge, and let the sky through.
    return coverage(inside, blur + 0.9);
}

// Where a line of sight meets a row: the place about the row's own middle, the height, and the distance.
fn meet_row(sight: Sight, row: f32) -> vec4f {
    let level = max(length(sight.direction.xz), 1e-4);
    let course = sight.direction.xz / level;
    let radius = mere_radius() * exp2(0.63 * row) * select(1.0, 3.0, GROUND);
    let start = sight.origin.xz + 0.3 * radius * (fract(vec2f(0.37, 0.61) * row + 0.5) - 0.5);
    let ahead = -dot(start, course);
    let square = ahead * ahead + radius * radius - dot(start, start);
    let distance = select(-1.0, ahead + sqrt(max(square, 0.0)), square > 0.0);
    return vec4f(start + distance * course, sight.origin.y + distance * sight.direction.y / level, distance);
}

// Lays the rows of trees over what is behind them, from the farthest in.
fn behind_trees(background: vec3f, sight: Sight) -> vec3f {
    // Few lines meet more than one, so they are picked out first.
    var rows = 0u;
    for (var row = 0u; row < no_unroll(TREE_ROWS); row++) {
        let met = meet_row(sight, f32(row));
        let blur = sight.blur * met.w;
        rows |= u32(met.w > 0.0 && met.z > -blur && met.z < TREE_HEIGHT + 4.0 + blur) << row;
    }
    var color = background;
    while rows != 0u {
        let row = firstLeadingBit(rows);
        rows ^= 1u << row;
        let met = meet_row(sight, f32(row));
        let blur = sight.blur * met.w;
        let cover = tree_row(length(met.xy) * atan2(met.x, -met.y), met.z, f32(row), blur) * coverage(met.z, blur);
        color = mix(color, misted(FOLIAGE, sight.direction, sight.traveled + met.w, max(met.z, 0.0)), cover);
    }
    return color;
}

// The sky, and the hills against it.
fn far_distance(direction: vec3f, blur: f32) -> vec3f {
    let sky = evening_sky(direction, blur);
    if direction.y > 0.04 {
        return sky;
    }
    let bearing = normalize(direction.xz);
    let ridge = 0.03 * rough_noise(bearing * 4.0 + 2.0) - 0.006 + 0.0022 * rough_noise(bearing * 70.0);
    let hills = mix(dusk_haze(direction), sky, 12.0 * min(direction.y, 0.025));
    return mix(sky, hills, coverage(ridge - direction.y, blur + 0.0004));
}

// How far into a bed of reeds a place is, roughly in meters.
fn reed_bed(place: vec2f) -> f32 {
    let shore = smoothstep(0.7, 1.0, length(place) / mere_radius());
    return 70.0 * (rough_noise(place / 85.0 + 4.0) - 0.6 + 0.7 * shore);
}

// Plots of grass and stubble, with hedges between.
fn fields(place: vec2f, blur: f32) -> vec3f {
    let plot = mat2x2f(0.9, 0.44, -0.44, 0.9) * place / vec2f(190.0, 130.0) + 0.5 * noise(place / 300.0);
    let crop = mix(cell_value(plot), 0.5, saturate(blur / 130.0));
    let to_hedge = (0.5 - max(abs(fract(plot.x) - 0.5), abs(fract(plot.y) - 0.5))) * 150.0;
    let hedge = coverage(3.0 - to_hedge, blur + 1.0) * saturate(6.0 / blur);
    return mix(mix(vec3f(0.017, 0.022, 0.013), vec3f(0.04, 0.032, 0.022), crop), FOLIAGE, hedge);
}

// What covers the water where a line of sight comes down, premultiplied.
fn land(sight: Sight, distance: f32) -> vec4f {
    let drop = max(-sight.direction.y, 1e-4);
    let place = sight.origin.xz + distance * sight.direction.xz;
    let across = sight.blur * distance;
    let blur = across / drop;
    let tufts = filtered_noise(place / 0.7, across / 0.5 + blur / 6.0) + filtered_noise(place / 5.0, blur / 9.0);
    // Reeds stand up in front of their bed, and are mirrored in front of that.
    let lean = sight.direction.xz * min(REED_HEIGHT * (0.7 + 0.3 * tufts) / drop, 0.5 * distance);
    // The beds under the reeds' tops, their middles, their feet and their mirrored tops.
    var beds = vec4f();
    for (var part = 0u; part < no_unroll(4u); part++) {
        beds = vec4f(beds.yzw, reed_bed(place + select(0.5 * f32(part) - 1.0, 0.6, part == 3u) * lean));
    }
    let ragged = 3.0 * (tufts - 1.0) + 11.0 * (filtered_noise(NEXT_OCTAVE * place / 24.0, blur / 24.0) - 0.5);
    let mirrored = 0.85 * coverage(beds.w + ragged, blur + 2.0);
    // Beds right by a watcher would show that they are flat.
    let is_far = select(1.0, smoothstep(70.0, 110.0, distance), STANDING);
    let inland = smoothstep(1.0, 1.1, length(place) / mere_radius());
    let cover = max(max(coverage(largest(beds.xyz) + ragged, blur + 0.3), mirrored) * is_far, inland);
    let reeds = REEDS * (0.35 + 0.65 * coverage(beds.x, blur + 6.0));
    let color = mix(reeds, fields(place, blur), inland);
    return vec4f(misted(color * (0.5 + 0.5 * tufts), sight.direction, distance, 0.0), 1.0) * cover;
}

// How much of a pixel a strand covers, whose middle is `aside` from the pixel's.
fn strand(aside: f32, half_width: f32, blur: f32) -> f32 {
    return coverage(half_width - abs(aside), blur) - coverage(-half_width - abs(aside), blur);
}

// One reed, with its leaves and its plume. `place` is in meters from its foot, and `chance` sets its shape.
fn reed(place: vec2f, tall: f32, chance: f32, blur: f32) -> f32 {
    let plume = saturate((place.y - tall) / 0.24 + 1.0);
    let slant = 0.3 * (fract(17.0 * chance) - 0.5) * max(place.y - tall + 0.45, -0.4);
    let aside = place.x - slant - (0.02 + 0.09 * fract(5.0 * chance)) * plume * plume;
    let wisps = filtered_noise(vec2f(aside * 210.0 - 70.0 * place.y, place.y * 22.0 + 99.0 * chance), blur * 130.0);
    let fullness = 0.085 * sqrt(plume) * (1.0 - plume) * (0.4 + fract(29.0 * chance));
    let head = strand(aside - 0.5 * fullness, fullness * (0.1 + 0.9 * wisps), blur + 0.004) * (0.6 + 0.4 * wisps);
    let stem = strand(aside, 0.0028, blur) * coverage(tall - 0.05 - place.y, blur);
    // Leaves stream downwind, one above another.
    let out = aside / 0.2;
    let arch = out * (0.05 + 0.25 * fract(11.0 * chance) - 0.16 * fract(3.0 * chance) * out);
    let rung = (place.y - tall - arch) / 0.19 + chance;
    let breadth = 0.035 * sqrt(saturate(out)) * saturate(1.0 - out) * cell_value(vec2f(rung, 99.0 * chance));
    let leaf = strand((fract(rung) - 0.5) * 0.19, 0.7 * breadth, blur) * f32(rung < -1.0);
    return max(head, max(stem, leaf));
}

// Reeds about a watcher on the ground: how much of a pixel they cover.
fn near_reeds(direction: vec3f, height: f32, blur: f32) -> f32 {
    let level = max(length(direction.xz), 1e-4);
    let bearing = atan2(direction.x, -direction.z) / TAU + 1.0;
    var clear = 1.0;
    for (var index = 0u; index < no_unroll(REED_ROWS); index++) {
        let row = f32(index);
        let distance = 5.0 + 1.7 * row;
        let up = height + distance * direction.y / level;
        if up > 2.5 {
            break;
        }
        let stalks = floor(TAU * distance / REED_SPACING);
        let bow = (0.03 + 0.008 * sin_turns(0.23 * view.time + 9.0 * bearing + 0.3 * row)) * up * up;
        let along = bearing * stalks - bow / REED_SPACING;
        for (var side = 0u; side < no_unroll(2u); side++) {
            let stalk = vec2f((floor(along) - f32(side)) % stalks, 7.0 * row);
            let chance = cell_value(stalk);
            // They grow in clumps, with open water between.
            let turn = stalk.x / stalks;
            let clump = noise(9.0 * vec2f(sin_turns(turn), sin_turns(turn + 0.25)) + 0.2 * row);
            let tall = 0.1 + 1.75 * sqrt(clump) + 0.6 * chance;
            let place = vec2f((fract(along) + f32(side) - 0.4 - 0.5 * fract(43.0 * chance)) * REED_SPACING, up);
            // The nearest are out of focus.
            clear *= 1.0 - reed(place, tall, chance, blur * distance + 0.012 / distance);
        }
    }
    return 1.0 - clear;
}

// The scene's own ground takes the place of the mere, and reaches to the horizon. The trees stand beyond it.
fn skyline(direction: vec3f) -> vec3f {
    let sight = Sight(vec3f(), direction, view.backdrop_scale / view.focal_pixels, 4.0 * mere_radius());
    if direction.y < 0.0 {
        return dusk_haze(direction);
    }
    return behind_trees(far_distance(direction, sight.blur), sight);
}

fn marsh(direction: vec3f) -> vec3f {
    if GROUND {
        return skyline(direction);
    }
    // The land gives way to a camera that sinks, so that it is never under ground.
    let height = max(view.eye.y - view.floor, select(9.0, 0.0, STANDING));
    let sight = Sight(vec3f(view.eye.x, height, view.eye.z), direction, view.backdrop_scale / view.focal_pixels, 0.0);
    let is_down = direction.y < 0.0;
    let distance = height / max(-direction.y, 1e-4);
    let place = view.eye.xz + distance * direction.xz;

    // Water mirrors what is ahead, drawn out by its ripples.
    var seen = sight;
    if is_down {
        let blur = sight.blur * distance / max(-direction.y, 1e-4);
        let ripple = filtered_noise(place * vec2f(0.25, 0.8) + 0.4 * view.time, blur * 0.8)
            + filtered_noise(place * vec2f(0.03, 0.09) - 0.03 * view.time, blur * 0.09) - 1.0;
        let bounced = normalize(direction * vec3f(1.0, -1.0 - 0.25 * ripple, 1.0));
        seen = Sight(vec3f(place.x, 0.0, place.y), bounced, sight.blur + 0.002 + 0.05 * bounced.y, distance);
    }
    var color = far_distance(seen.direction, seen.blur);
    // The trees are laid over the mirrored line of sight, if there is one, and then over the direct one.
    for (var left = no_unroll(1u + u32(is_down)); left > 0u; left--) {
        color = behind_trees(color, seen);
        if left == 2u {
            color = color * mix(0.4, 0.8, exp(6.0 * direction.y)) + 0.04 * dusk_haze(direction);
            let cover = land(sight, distance);
            color = color * (1.0 - cover.a) + cover.rgb;
            seen = sight;
        }
    }
    if STANDING {
        color = mix(color, 0.35 * REEDS, near_reeds(direction, height, sight.blur));
    }
    return color;
}
