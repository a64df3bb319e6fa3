// Bends a body by its beat, effort and turn. A body is 1 long, with its nose toward +z.

import package::common::math::{TAU, Y_AXIS, sin_turns, unit_or};
import package::render::instance::Instance;

const SWIMS: u32 = 1u;
const FLIES: u32 = 2u;
const WALKS: u32 = 4u;
// Which strokes the bodies have. A software adapter pays for every branch, taken or not.
override ANY_SWIMS: bool = true;
override ANY_FLIES: bool = true;
override ANY_WALKS: bool = false;
// The range of a vertex's shifts, in body lengths.
const FARTHEST_SHIFT: f32 = 4.0;
// How far ahead of the middle of a bird its wrists are.
const WRIST_AHEAD: f32 = 0.27;
// In radians from nose to tail: the tightest that a fish curls.
const TIGHTEST_CURL: f32 = 1.5;
// A fish turns about the point this far back from its nose.
const PIVOT: f32 = 0.33;

struct Surface {
    position: vec3f,
    normal: vec3f,
}

// A wave runs down the spine and grows toward the tail, and the whole spine curls into a turn. Each cross-section stays
// square to the spine. The more supple the body, the more its head and trunk take part.
fn swim(rest: Surface, instance: Instance, suppleness: f32) -> Surface {
    let back = 0.5 - rest.position.z;
    let strength = 0.35 + 0.75 * instance.effort;
    // The wave's height is a parabola along the body.
    let terms = strength * mix(vec3f(0.02, -0.08, 0.17), vec3f(0.035, -0.07, 0.17), suppleness);
    let height = terms.x + back * (terms.y + back * terms.z);
    let phase = 0.9 * back - instance.beat;
    let wave = vec2f(sin_turns(phase), sin_turns(phase + 0.25));
    let slope = (terms.y + 2.0 * back * terms.z) * wave.x + height * 0.9 * TAU * wave.y;

    // The first terms of a circle's sine and cosine, which are exact enough and need no division by the curvature.
    let from_pivot = back - PIVOT;
    let angle = -TIGHTEST_CURL * instance.maneuver * from_pivot;
    let curled = from_pivot * vec2f(0.5 * angle * (1.0 - angle * angle / 12.0), 1.0 - angle * angle / 6.0);
    let outward = vec2f(1.0 - 0.5 * angle * angle, -angle);
    let spine = curled + outward * height * wave.x;
    let across = normalize(outward - slope * vec2f(-outward.y, outward.x));

    // Long fins flex as the body swings.
    let flex = 0.35 * suppleness * strength * rest.position.x * abs(rest.position.x) * wave.y;
    let level = spine + across * rest.position.x;
    let position = vec3f(level.x, rest.position.y + flex, 0.5 - PIVOT - level.y);
    let turned = mat2x2f(across.x, -across.y, across.y, across.x) * rest.normal.xz;
    return Surface(position, vec3f(turned.x, rest.normal.y, turned.y));
}

struct Wing {
    // Radians above level.
    arm: f32,
    hand: f32,
    // The weights of the poses: flexed, tucked and flaring. With none, it glides.
    poses: vec3f,
    // The slope up to its leading edge.
    twist: f32,
}

// The hand lags the arm, and flexes and twists on the upstroke. In a steep glide the wings flex and then tuck.
fn wing_of(instance: Instance) -> Wing {
    let flare = abs(instance.maneuver);
    let flapping = smoothstep(0.1, 0.6, instance.effort) * (1.0 - 0.6 * flare);
    let rising = -sin_turns(instance.beat);
    let dive = (1.0 - flapping) * (1.0 - flare) * smoothstep(0.15, 0.85, -instance.heading.y);
    // From 0 when spread, through flexed, to 1 when tucked.
    let closing = 0.55 * flapping * max(rising, 0.0) + dive;
    let tucked = saturate(2.0 * closing - 1.0);
    let poses = vec3f(saturate(2.0 * closing) - tucked, tucked, flare * (1.0 - closing));
    let arm = 0.1 + 0.14 * flare - 0.3 * tucked + flapping * (0.08 + 0.72 * sin_turns(instance.beat + 0.25));
    let hand = arm - 0.16 + 0.22 * flare - 0.12 * tucked - 0.5 * flapping * rising;
    return Wing(arm, hand, poses, (0.06 + 0.14 * flare + 0.3 * flapping * rising) * (1.0 - tucked));
}

// The wing's span and its area, as shares of those in a glide.
fn wing_spread(wing: Wing) -> vec2f {
    return 1.0 + vec2f(dot(wing.poses, vec3f(-0.3, -0.82, 0.04)), dot(wing.poses, vec3f(-0.3, -0.8, 0.14)));
}

// A closed wing lies round the trunk, and so its upper face turns to look away from the spine.
fn perch(rest: Surface, is_wing: bool, shift: vec3f) -> Surface {
    let position = rest.position + FARTHEST_SHIFT * shift;
    let outward = select(Y_AXIS, unit_or(vec3f(position.xy, 0.0), Y_AXIS), is_wing).xy;
    return Surface(position, vec3f(mat2x2f(outward.y, -outward.x, outward.x, outward.y) * rest.normal.xy, rest.normal.z));
}

// At rest the point lies `out` past the shoulder, and the wrist lies `wrist` past it. `shifts` has a column for each pose.
fn flap(rest: Surface, instance: Instance, out: f32, wrist: f32, shifts: mat3x3f) -> Surface {
    let wing = wing_of(instance);
    let posed = rest.position + FARTHEST_SHIFT * (shifts * wing.poses);
    let side = sign(rest.position.x);
    let span = select(0.0, max(out + side * (posed.x - rest.position.x), 0.0), out > 0.0);
    let to_wrist = max(wrist, 1e-6) * (1.0 - dot(wing.poses.xy, vec2f(0.25, 0.68)));
    let arm = min(span, to_wrist);
    let reach = arm * vec2f(cos(wing.arm), sin(wing.arm)) + (span - arm) * vec2f(cos(wing.hand), sin(wing.hand));
    let tilt = mix(wing.arm, wing.hand, smoothstep(0.7, 1.3, span / to_wrist)) * saturate(3.0 * span / to_wrist);
    let turned = mat2x2f(cos(tilt), side * sin(tilt), -side * sin(tilt), cos(tilt));
    let twist = wing.twist * arm / to_wrist;
    let lifted = turned * vec2f(0.0, posed.y + twist * (posed.z - WRIST_AHEAD + 0.1));
    let position = vec3f(vec2f(posed.x + side * (reach.x - span), reach.y) + lifted, posed.z);
    return Surface(position, vec3f(turned * rest.normal.xy, rest.normal.z - twist * rest.normal.y));
}
