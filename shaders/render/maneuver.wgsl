// How hard an animal is turning, as its body shows it. It comes from the bank, which the simulation has smoothed.
// A walker shows its speed instead.

import package::flock::run_state::{OVERSHOOTING, Predator, SHADOWING};
import package::law::gait::{GRAVITY, pace};
import package::render::bend::TIGHTEST_CURL;
import package::render::walk::LONGEST_STRIDE;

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

// The ground that a walker covers in one beat. It goes by the length that is drawn, so that the feet of an animal that
// is drawn enlarged do not slide either.
fn stride_at(speed: f32, beat_rate_per_speed: f32, length: f32) -> f32 {
    return saturate(speed / max(beat_rate_per_speed * pace(speed) * length * LONGEST_STRIDE, 1e-12));
}

// After a strike a falcon flares, until it has pulled out of its dive.
fn flare_in_pull_out(predator: Predator, heading: vec3f) -> f32 {
    let after_strike = select(f32(predator.phase == SHADOWING), smoothstep(0.0, 0.15, predator.timer), predator.phase == OVERSHOOTING);
    let is_recent = 1.0 - f32(predator.phase == SHADOWING) * smoothstep(0.5, 1.0, predator.timer);
    return after_strike * is_recent * (1.0 - smoothstep(0.0, 0.35, heading.y));
}
