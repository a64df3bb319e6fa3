// The light that comes from a point of the ground.

import package::common::math::{Y_AXIS, unit_or};
import package::render::daylight::day_haze;
import package::render::dusk::dusk_haze;
import package::render::light::{DAY, DUSK, NIGHT, WATER, dapple, reflected, seen_from_eye};
import package::render::soil::soil;
import package::render::view::view;
import package::render::water::water_glow;

// The ground is lost in the haze at this many times the picture's scale, and is drawn no farther.
const HORIZON_SCALES: f32 = 10.0;

fn color_of_distance(direction: vec3f) -> vec3f {
    if WATER {
        return water_glow(direction);
    } else if DUSK {
        return dusk_haze(direction);
    } else if DAY {
        return day_haze(direction);
    }
    return select(vec3f(1.0), vec3f(0.006, 0.01, 0.021), NIGHT);
}

// `sun` is the share of the sunlight that the hills let through, and a pixel is `blur` meters across.
fn lit_land(offset: vec3f, normal: vec3f, sun: f32, blur: f32) -> vec3f {
    let direction = unit_or(offset, Y_AXIS);
    let paint = vec4f(soil(view.eye.xz + offset.xz, length(normal.xz) / normal.y, blur), 0.0);
    // Grass stands upright, and so catches a sun that only grazes the ground.
    let catching = select(normal, normalize(normal + vec3f(0.02, 0.0, -0.2)), DUSK);
    let light = seen_from_eye(reflected(paint, catching, direction, sun * dapple(offset)), paint, normal, offset, 1.0);
    let remoteness = min(length(offset) / (HORIZON_SCALES * view.scale), 1.0);
    return mix(color_of_distance(direction), light, (1.0 - remoteness) * (1.0 - remoteness));
}
