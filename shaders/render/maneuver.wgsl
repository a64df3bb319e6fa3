// How hard an animal is turning, as its body shows it. It comes from the bank, which the simulation has smoothed.

import package::flock::run_state::{OVERSHOOTING, Predator, SHADOWING};
import package::render::bend::TIGHTEST_CURL;

const GRAVITY: f32 = 9.81;
// A swimmer's body curls by this share of the curve of its path.
const CURL_SHARE: f32 = 0.7;

// A bird spreads its wings and its tail as its load passes about twice its weight.
fn flare_in_turn(bank: f32) -> f32 {
    return smoothstep(0.85, 1.2, abs(bank));
}

fn curl_in_turn(bank: f32, speed: f32, length: f32) -> f32 {
    // Below a length a second it turns with its fins.
    let curvature = GRAVITY * tan(clamp(bank, -1.4, 1.4)) / (speed * speed + length * length + 1e-12);
    let curl = CURL_SHARE * curvature * length / TIGHTEST_CURL;
    return curl * inverseSqrt(1.0 + curl * curl);
}

// After a strike a falcon flares, until it has pulled out of its dive.
fn flare_in_pull_out(predator: Predator, heading: vec3f) -> f32 {
    let after_strike = select(f32(predator.phase == SHADOWING), smoothstep(0.0, 0.15, predator.timer), predator.phase == OVERSHOOTING);
    let is_recent = 1.0 - f32(predator.phase == SHADOWING) * smoothstep(0.5, 1.0, predator.timer);
    return after_strike * is_recent * (1.0 - smoothstep(0.0, 0.35, heading.y));
}
