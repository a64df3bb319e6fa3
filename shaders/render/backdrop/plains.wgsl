// Open grassland by day, under fair-weather cloud, with mountains far off.

import package::common::math::Y_AXIS;
import package::flock::ground::GROUND;
import package::render::daylight::{DAY_SUNLIGHT, TO_DAY_SUN, day_haze, day_sky};
import package::render::backdrop::sky::cloud_at;
import package::render::land::lit_land;
import package::render::noise::{coverage, noise, rough_noise};
import package::render::view::view;

fn clouded_sky(direction: vec3f, blur: f32) -> vec3f {
    let to_sun = distance(direction, TO_DAY_SUN);
    let clear = day_sky(direction) + DAY_SUNLIGHT * (0.06 * exp(-7.0 * to_sun) + coverage(0.008 - to_sun, blur + 0.004));
    // The cloud's sheet curves down with the earth.
    let reach = 1.0 / (max(direction.y, 0.0) + 0.12);
    let place = 1.1 * direction.xz * reach + view.time * vec2f(0.004, 0.0015) + 17.0;
    let cloud = cloud_at(place, blur * reach * reach, TO_DAY_SUN.xz);
    let thickness = smoothstep(0.54, 0.72, cloud.x + 0.3 * (noise(place * 0.35 + 2.0) - 0.5));
    let lit = mix(vec3f(0.6, 0.62, 0.72), vec3f(1.9, 1.65, 1.35), saturate(0.95 - 0.5 * thickness - 0.5 * cloud.y));
    return mix(clear, lit, 0.9 * thickness * smoothstep(0.0, 0.1, direction.y));
}

fn plains(direction: vec3f) -> vec3f {
    let blur = view.backdrop_scale / view.focal_pixels;
    if direction.y < 0.0 {
        if GROUND {
            return day_haze(direction);
        }
        // The land gives way to a camera that sinks, so that it is never under ground.
        let distance = max(view.eye.y - view.floor, 0.02 * view.scale) / max(-direction.y, 1e-4);
        return lit_land(distance * direction, Y_AXIS, 1.0, blur * distance * inverseSqrt(max(-direction.y, 1e-4)));
    }
    var color = clouded_sky(direction, blur);
    if direction.y < 0.08 {
        let bearing = normalize(direction.xz);
        let ridge = 0.11 * rough_noise(bearing * 3.0 + 5.0) - 0.035 + 0.005 * rough_noise(bearing * 45.0);
        let mountains = day_haze(direction) * mix(vec3f(1.0), vec3f(0.62, 0.68, 0.8), smoothstep(0.0, 0.03, direction.y));
        color = mix(color, mountains, coverage(ridge - direction.y, blur + 0.0004));
    }
    return color;
}
