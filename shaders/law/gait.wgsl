// An animal's bank, beat and effort, from its motion alone.

import package::common::math::{right_of, unit_or, up};
import package::common::random::hash;
import package::flock::params::{Gait, params};

const GRAVITY: f32 = 9.81;
// Seconds for the effort to follow a change.
const EFFORT_LAG: f32 = 0.15;

// How far a bird is through a bout of flapping and the glide after it, from 0 to 1. Each has its own period and phase.
fn bout_phase(gait: Gait, id: u32, step: u32) -> f32 {
    let own = hash(id);
    let period = max(u32(f32(gait.bout_steps) * (0.8 + f32(own & 255u) / 640.0)), 1u);
    return f32((step + (own >> 8u)) % period) / f32(period);
}

// A walker goes faster by longer strides more than by quicker ones, so its rate follows only this power of its speed.
fn pace(speed: f32) -> f32 {
    return pow(max(speed, 1e-30), 0.4);
}

// Takes and returns (bank, beat, effort).
fn animate(pose: vec3f, gait: Gait, bout: f32, before: vec3f, velocity: vec3f) -> vec3f {
    let acceleration = (velocity - before) / params.dt;
    let speed = length(velocity);
    let heading = unit_or(velocity, vec3f());
    let forward = dot(acceleration, heading);
    let bank = atan(dot(acceleration, right_of(heading)) / GRAVITY);

    // A bird flaps for longer to gain height or speed, and stops flapping in a steep enough descent. A fish works for
    // speed, and coasts as it slows. A walker makes no effort only when it stands.
    let flapping = f32(bout < 0.6 + (GRAVITY * dot(heading, up()) + 0.3 * forward) / 3.0);
    let swimming = 0.3 + (0.7 * speed + 1.2 * forward) / max(gait.max_speed, 1e-6);
    let walking = sqrt(speed / max(gait.max_speed, 1e-6));
    let walks = gait.walks != 0u;
    let effort = clamp(select(select(swimming, walking, walks), flapping, gait.flies != 0u), gait.least_effort, 1.0);

    let beats = (gait.beat_rate + gait.beat_rate_per_speed * select(speed, pace(speed), walks)) * params.dt;
    let follow = vec2f(gait.bank_follow, 1.0 - exp(-params.dt / EFFORT_LAG));
    return vec3f(mix(pose.x, bank, follow.x), fract(pose.y + beats), saturate(mix(pose.z, effort, follow.y)));
}
