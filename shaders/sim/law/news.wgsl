// What turns and alarms have in common. Both pass from boid to boid in a few bits of the tag.

// One less every so many steps. All boids count on one clock, so the same news is equally fresh to all.
fn aged(freshness: u32, steps_each: u32) -> u32 {
    return freshness - u32(freshness > 0u && hunt.step % max(steps_each, 1u) == 0u);
}

// The nearest of `points` level directions, which must be a power of two.
fn bearing_of(direction: vec3f, points: u32) -> u32 {
    let level = unit_or(direction * vec3f(1.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0));
    return u32(round((atan2(level.z, level.x) / TAU + 1.0) * f32(points))) & (points - 1u);
}

fn direction_of(bearing: u32, points: u32) -> vec3f {
    let turns = f32(bearing) / f32(points);
    return vec3f(wave(turns + 0.25), 0.0, wave(turns));
}
