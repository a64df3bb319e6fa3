// Bends a body by its beat, effort and bank. A body is 1 long, with its nose toward +z.

const SWIMS: u32 = 1u;
const FLIES: u32 = 2u;
// How far out along x a wing's joints are.
const SHOULDER: f32 = 0.06;
const WRIST: f32 = 0.41;

struct Surface {
    position: vec3f,
    normal: vec3f,
}

// A wave runs down the body and grows toward the tail, and the whole body curves into a turn.
fn swim(rest: Surface, figure: Figure) -> Surface {
    let back = 0.5 - rest.position.z;
    let strength = 0.35 + 0.75 * figure.effort;
    let sweep = strength * (0.02 - 0.08 * back + 0.17 * back * back);
    let phase = 0.9 * back - figure.beat;
    let curve = clamp(-3.0 * figure.bank, -0.5, 0.5);
    let from_pivot = back - 0.35;
    let sideways = sweep * wave(phase) + curve * from_pivot * from_pivot;
    let slope = strength * (0.34 * back - 0.08) * wave(phase) + sweep * 0.9 * TAU * wave(phase + 0.25)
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
}

// The hand lags the arm, and folds on the upstroke. In a steep glide the wings are tucked.
fn wing_of(figure: Figure) -> Wing {
    let flapping = smoothstep(0.1, 0.6, figure.effort);
    let arm = 0.1 + flapping * (0.08 + 0.72 * wave(figure.beat + 0.25));
    let hand = arm - 0.16 + flapping * 0.5 * wave(figure.beat);
    let upstroke = flapping * max(-wave(figure.beat), 0.0);
    let dive = (1.0 - flapping) * smoothstep(0.15, 0.8, -figure.heading.y);
    return Wing(arm, hand, 0.45 * upstroke + 0.85 * dive);
}

fn flap(rest: Surface, figure: Figure) -> Surface {
    let wing = wing_of(figure);
    let side = sign(rest.position.x);
    let out = abs(rest.position.x);
    let arm = (clamp(out, SHOULDER, WRIST) - SHOULDER) * (1.0 - 0.55 * wing.fold);
    let hand = max(out - WRIST, 0.0);
    let sweep = 1.35 * wing.fold;
    let reach = arm * vec2f(cos(wing.arm), sin(wing.arm)) + hand * cos(sweep) * vec2f(cos(wing.hand), sin(wing.hand));
    let position = vec3f(side * (SHOULDER + reach.x), rest.position.y + reach.y, rest.position.z - hand * sin(sweep));
    let tilt = side * mix(wing.arm, wing.hand, smoothstep(WRIST - 0.1, WRIST + 0.1, out));
    let normal = mat2x2f(cos(tilt), sin(tilt), -sin(tilt), cos(tilt)) * rest.normal.xy;
    return Surface(position, vec3f(normal, rest.normal.z));
}
