// A boid too small for a mesh becomes a soft ellipse that covers as much as its body does at its attitude.

import package::common::math::{TAU, Y_AXIS, unit_or};
import package::render::bend::{wing_of, wing_spread};
import package::render::ellipse::ellipse_of;
import package::render::instance::{Instance, tone_of, world_from_body};
import package::render::light::{DUSK, shade};
import package::render::stand::ANY_RESTS;
import package::render::tint::shade_tint;
import package::render::tone::tone_map;
import package::render::view::{Look, clip_from_offset, size_in_lengths, view};

// The least radius in pixels, so that a splat does not twinkle as it moves.
const SPLAT_BLUR: f32 = 1.25;
// A camera sharpens dark specks against a bright sky, and without that a distant flock looks washed out. So at dusk a
// boid's opacity is raised, by up to this many times as its size falls through this range of pixels.
const SPECK_CONTRAST: f32 = 2.8;
const SPECK_PIXELS: vec2f = vec2f(1.5, 4.4);

struct Splat {
    // In clip space.
    center: vec3f,
    opacity: f32,
    // In pixels. Its axes are (width, shear) and (0, height).
    width: f32,
    shear: f32,
    height: f32,
    // Its boid's own random number, from 0 to 1.
    seed: f32,
    color: vec3f,
}

// As it is listed: its center and opacity, and the rest as 16-bit floats.
struct PackedSplat {
    placement: vec4f,
    data: vec4u,
}

fn pack_splat(splat: Splat) -> PackedSplat {
    let size = clamp(vec3f(splat.width, splat.shear, splat.height), vec3f(-6e4), vec3f(6e4));
    let shape = vec2u(pack2x16float(size.xy), pack2x16float(vec2f(size.z, splat.seed)));
    let color = vec2u(pack2x16float(splat.color.rg), pack2x16float(splat.color.bb));
    let center = splat.center;
    return PackedSplat(vec4f(center, splat.opacity), vec4u(shape, color));
}

fn unpack_splat(listed: PackedSplat) -> Splat {
    let shape = vec4f(unpack2x16float(listed.data.x), unpack2x16float(listed.data.y));
    let color = vec3f(unpack2x16float(listed.data.z), unpack2x16float(listed.data.w).x);
    return Splat(listed.placement.xyz, listed.placement.w, shape.x, shape.y, shape.z, shape.w, color);
}

fn splat_of(instance: Instance, look: Look) -> Splat {
    let clip = clip_from_offset(instance.offset);
    let body = world_from_body(instance);
    let offset = instance.offset;
    let distance = length(offset);
    let to_eye = (-offset / distance) * body;

    var area = length(look.area * to_eye);
    var half_size = look.half_size;
    if ANY_RESTS && instance.is_perched {
        area = length(look.perched_area * to_eye);
        half_size = look.perched_half_size;
    } else if look.wing_area > 0.0 {
        let wing = wing_of(instance);
        let tilt = 0.5 * (wing.arm + wing.hand);
        let spread = wing_spread(wing);
        let flat = cos(tilt) * to_eye.y + vec2f(1.0, -1.0) * sin(tilt) * to_eye.x - 0.8 * wing.twist * to_eye.z;
        // An arched and jointed wing is never quite edge on.
        let facing = sqrt(flat * flat + 0.006 * to_eye.z * to_eye.z + 0.01 * to_eye.x * to_eye.x);
        // Seen from the side, the far wing is hidden behind the near one.
        let wings = mix(0.5 * (facing.x + facing.y), 0.5 * max(facing.x, facing.y), to_eye.x * to_eye.x);
        area += look.wing_area * spread.y * wings;
        half_size.y += 0.5 * half_size.x * spread.x * abs(sin(tilt));
        half_size.x *= spread.x * cos(tilt);
    }

    let pixels = instance.length * view.focal_pixels / clip.w;
    let across = (view.right - view.forward * dot(instance.offset, view.right) / clip.w) * body * half_size * pixels;
    let upward = (view.up - view.forward * dot(instance.offset, view.up) / clip.w) * body * half_size * pixels;
    let ellipse = ellipse_of(across, upward, SPLAT_BLUR);
    // The kernel (1 - r^2)^2 covers a third of its ellipse.
    var opacity = area * pixels * pixels * (distance / clip.w) / (TAU / 6.0 * ellipse.x * ellipse.z);
    if DUSK {
        opacity *= mix(SPECK_CONTRAST, 1.0, smoothstep(SPECK_PIXELS.x, SPECK_PIXELS.y, size_in_lengths(look) * pixels));
    }

    let paint = mix(look.paints[0], look.paints[1], saturate(1.5 * to_eye.y)) * vec4f(vec3f(tone_of(instance)), 1.0);
    // Scales are upright mirrors, and so show the deep to an eye above and the sky to one below.
    let facing = (look.area + look.wing_area * Y_AXIS) * to_eye * vec3f(1.0, 1.0 - look.paints[0].a, 1.0);
    let normal = body * unit_or(facing, to_eye);
    let natural = tone_map(shade(paint, normal, instance.offset, instance.daylight, 1.0));
    let tinted = shade_tint(instance.tint.rgb, normal, instance.offset, instance.daylight);
    let color = mix(natural, tinted, instance.tint.a);
    // The seed itself also sets how light the boid is, which must have no part in whether it shows.
    return Splat(clip.xyz / clip.w, opacity, ellipse.x, ellipse.y, ellipse.z, fract(37.0 * instance.seed), color);
}
