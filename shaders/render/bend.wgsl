// Bends a body by its beat, effort and bank. A body is 1 long, with its nose toward +z.

import package::common::math::{TAU, sin_turns};
import package::render::instance::Instance;

const SWIMS: u32 = 1u;
const FLIES: u32 = 2u;
// How far ahead of the middle of a bird its wrists are.
const WRIST_AHEAD: f32 = 0.25;

struct Surface {
    position: vec3f,
    normal: vec3f,
}

// A wave runs down the body and grows toward the tail, and the whole body curves into a turn.
fn swim(rest: Surface, instance: Instance) -> Surface {
    let back = 0.5 - rest.position.z;
    let strength = 0.35 + 0.75 * instance.effort;
    let sweep = strength * (0.02 - 0.08 * back + 0.17 * back * back);
    let phase = 0.9 * back - instance.beat;
    let curve = clamp(-1.8 * instance.bank, -0.35, 0.35);
    let from_pivot = back - 0.35;
    let sideways = sweep * sin_turns(phase) + curve * from_pivot * from_pivot;
    let slope = strength * (0.34 * back - 0.08) * sin_turns(phase) + sweep * 0.9 * TAU * sin_turns(phase + 0.25)
        + 2.0 * curve * from_pivot;
    let normal = rest.normal + vec3f(0.0, 0.0, slope * rest.normal.x);
    return Surface(rest.position + vec3f(sideways, 0.0, 0.0), normal);
}

struct Wing {
    // Radians above level.
    arm: f32,
    hand: f32,
    // From 0 when spread to 1 when swept back against the body.
    fold: f32,
    // The slope up to its leading edge.
    twist: f32,
}

// The hand lags the arm, and folds and twists on the upstroke. In a steep glide the wings are tucked.
fn wing_of(instance: Instance) -> Wing {
    let flapping = smoothstep(0.1, 0.6, instance.effort);
    let arm = 0.1 + flapping * (0.08 + 0.72 * sin_turns(instance.beat + 0.25));
    let hand = arm - 0.16 + flapping * 0.5 * sin_turns(instance.beat);
    let upstroke = flapping * max(-sin_turns(instance.beat), 0.0);
    let dive = (1.0 - flapping) * smoothstep(0.15, 0.8, -instance.heading.y);
    return Wing(arm, hand, 0.45 * upstroke + 0.72 * dive, 0.08 - 0.3 * flapping * sin_turns(instance.beat));
}

// The point lies `out` past the shoulder, and the wrist lies `wrist` past it.
fn flap(rest: Surface, instance: Instance, out: f32, wrist: f32) -> Surface {
    let wing = wing_of(instance);
    let side = sign(rest.position.x);
    let shoulder = abs(rest.position.x) - out;
    let sweep = 1.3 * wing.fold;
    // The hand swings back about the wrist, and its feathers slide in over each other.
    let ahead = rest.position.z - WRIST_AHEAD;
    let swing = 0.45 * sweep * smoothstep(0.6 * wrist, 1.8 * wrist, out);
    let hand = max(out - wrist, 0.0) * (1.0 - 0.15 * wing.fold);
    let arm = min(out, wrist) * (1.0 - 0.6 * wing.fold);
    let reach = arm * vec2f(cos(wing.arm), sin(wing.arm))
        + (hand * cos(sweep) + ahead * sin(swing)) * vec2f(cos(wing.hand), sin(wing.hand));
    let tilt = mix(wing.arm, wing.hand, smoothstep(0.7 * wrist, 1.3 * wrist, out)) * saturate(4.0 * out / wrist);
    let turned = mat2x2f(cos(tilt), side * sin(tilt), -side * sin(tilt), cos(tilt));
    let lifted = turned * vec2f(0.0, rest.position.y + wing.twist * (ahead + 0.15) * min(out / wrist, 1.0));
    let along = WRIST_AHEAD + ahead * cos(swing) - hand * sin(sweep);
    let position = vec3f(vec2f(side * (shoulder + reach.x), reach.y) + lifted, along);
    return Surface(position, vec3f(turned * rest.normal.xy, rest.normal.z));
}
