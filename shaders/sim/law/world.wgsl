// The rules of a world with steer edges.

// The edge rules begin this share of the way from the middle of the world to its edge.
const MARGIN: f32 = 0.55;
// These three are in speed squared over the world's half-size, so they suit any animal on any stage.
const HOME_GAIN: f32 = 10.0;
const EDGE_GAIN: f32 = 18.0;
const HEIGHT_GAIN: f32 = 8.0;

// The position as a share of the world's half-size, and the same with no height.
fn share_of_world() -> vec3f {
    return (params.origin + me.position) / (0.5 * params.world_size);
}

fn level_share() -> vec3f {
    return level_part(share_of_world());
}

fn level_half_size() -> f32 {
    return 0.5 * min(params.world_size.x, params.world_size.z);
}

fn home() -> vec3f {
    let gain = kind.home * HOME_GAIN * kind.cruise_speed * kind.cruise_speed / level_half_size();
    return -gain * limit_length(level_share() / MARGIN, 1.0);
}

// Grows with the square of the speed, as the room needed to turn does.
fn edge() -> vec3f {
    let share = share_of_world();
    // The world is a drum, or in 2D a rectangle.
    let across = share * vec3f(1.0, 0.0, 1.0);
    let speed_square = max(dot(me.velocity, me.velocity), kind.cruise_speed * kind.cruise_speed);
    let past = clamp((vec2f(length(across), abs(share.y)) - MARGIN) / (1.0 - MARGIN), vec2f(), vec2f(4.0));
    let inward = -unit_or(across, vec3f()) * past.x / level_half_size()
        - sign(share.y) * UP * past.y / params.world_size.y;
    // Braking alone would never turn a boid that meets the edge head-on at its least speed.
    let against = min(dot(inward, me.heading), 0.0);
    let aside = unit_or(inward - me.heading * dot(inward, me.heading), right_of(me.heading));
    return EDGE_GAIN * speed_square * (inward - 0.5 * against * aside);
}

// The preferred height is the mean of two slow waves that cross the world, like rising air.
fn height() -> vec3f {
    let share = share_of_world();
    let periods = vec2u(kind.height_steps, kind.height_steps * 8u / 5u);
    let phases = vec2f(vec2u(hunt.step) % periods) / vec2f(periods);
    let preferred = kind.height_swing * 0.5 * (wave(share.x + phases.x) + wave(share.z / 0.7 + phases.y));
    let gain = kind.height * HEIGHT_GAIN * kind.cruise_speed * kind.cruise_speed / (0.5 * params.world_size.y);
    return gain * clamp(preferred - share.y, -1.0, 1.0) * UP;
}
