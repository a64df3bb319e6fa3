// Colors that say something about a boid. They are laid on in sRGB and barely shaded, so that they match the legend.

import package::common::math::{TAU, Y_AXIS, unit_or};
import package::render::light::{DUSK, NIGHT, WATER};
import package::render::view::{PALETTE, view};

const BY_HEADING: u32 = 1u;
const BY_SPEED: u32 = 2u;
const BY_GROUP: u32 = 4u;
// This and all after it color a boid by a number from color_values.wgsl.
const BY_FEAR: u32 = 5u;
const BY_LEADER: u32 = 6u;
const NO_GROUP: u32 = 0xffffffffu;

fn from_map(share: f32) -> vec4f {
    let place = saturate(share) * f32(PALETTE - 1u);
    let stop = min(u32(place), PALETTE - 2u);
    return mix(view.palette[stop], view.palette[stop + 1u], place - f32(stop));
}

// Its alpha is 0 for a boid in its own colors. A group is known by the lowest id in it. Large groups tend to have small
// ids, and so different colors.
fn tint_of(velocity: vec3f, species: u32, color_value: u32) -> vec4f {
    if view.color_by == BY_HEADING {
        let level = unit_or(vec3f(velocity.x, select(-velocity.z, velocity.y, view.is_flat != 0u), 0.0), Y_AXIS);
        return from_map(fract(atan2(level.y, level.x) / TAU));
    } else if view.color_by == BY_SPEED {
        return from_map(length(velocity) / max(view.top_speed, 1e-9));
    } else if view.color_by == BY_GROUP {
        return view.palette[select(color_value % (PALETTE - 1u), PALETTE - 1u, color_value == NO_GROUP)];
    } else if view.color_by >= BY_FEAR {
        return from_map(bitcast<f32>(select(color_value, 0u, color_value == NO_GROUP)));
    }
    return view.looks[species].tint;
}

fn shade_tint(tint: vec3f, normal: vec3f, offset: vec3f, daylight: f32) -> vec3f {
    let lamp = normalize(0.6 * view.up - 0.4 * view.right - unit_or(offset, Y_AXIS));
    return tint * (0.6 + 0.45 * saturate(dot(normal, lamp))) * (0.6 + 0.4 * daylight);
}

// For lines that must stand out from the backdrop.
fn ink() -> vec3f {
    return select(vec3f(0.1), vec3f(1.0), WATER || DUSK || NIGHT);
}
