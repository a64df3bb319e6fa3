// The scene as the kernels see it. Weights are already multiplied into gains.

struct Gait {
    flies: u32,
    // Beats a second, at rest and for each meter a second of speed.
    beat_rate: f32,
    beat_rate_per_speed: f32,
    max_speed: f32,
    // The share of the way that the bank goes, each step, to what the turn needs.
    bank_follow: f32,
    // From one bout of flapping to the next.
    @size(12) bout_steps: u32,
}

struct Species {
    gait: Gait,
    min_speed: f32,
    cruise_speed: f32,
    max_speed: f32,
    max_force: f32,
    // 0 for a species that heeds all within the radius.
    nearest: u32,
    radius: f32,
    // c * |c|, where c is the cosine of half the field of view.
    view: f32,
    personal_space: f32,
    spacing: f32,
    separation: f32,
    alignment: f32,
    cohesion: f32,
    level: f32,
    cruise: f32,
    jitter: f32,
    jitter_steps: u32,
    flee: f32,
    regroup: f32,
    home: f32,
    height: f32,
    height_swing: f32,
    // Steps for the preferred height to rise and fall once.
    height_steps: u32,
    spread: f32,
    // The share by which a distance straight ahead or behind feels shorter.
    headway: f32,
    shelter: f32,
    // The share of the last step's sideways push that is left in this one.
    inertia: f32,
    sink: f32,
    turn: f32,
    turn_angle: f32,
    // Out of 2^32, for each boid at the edge at each step.
    turn_chance: u32,
    alarm_burst: f32,
    alarm_swerve: f32,
    dodge: f32,
    berth: f32,
    foresight: f32,
    // The rest are in steps.
    turn_delay: u32,
    turn_steps: u32,
    alarm_delay: u32,
    alarm_steps: u32,
    alarm_life: u32,
    // From one startle to the soonest that it can have another.
    @size(16) alarm_rest: u32,
}

struct Predator {
    gait: Gait,
    // It hunts from this step until that one.
    start: u32,
    stop: u32,
    speed: f32,
    max_force: f32,
    scare_radius: f32,
    attack: f32,
    overshoot: f32,
    length: f32,
    cruise_speed: f32,
    shadow: f32,
    // The cosine and the sine of its dive.
    dive: vec2f,
}

// A cone from the viewer's eye, or in 2D a disc.
struct Pointer {
    origin: vec3f,
    // The radius that it acts within: at its origin, and more for each meter along it.
    radius: f32,
    direction: vec3f,
    widening: f32,
    @size(16) effect: u32,
}

const SCARES: u32 = 1u;
const ATTRACTS: u32 = 2u;
const MAX_OBSTACLES: u32 = 256u;

struct Params {
    world_size: vec3f,
    steer_edges: u32,
    count: u32,
    seed: u32,
    dt: f32,
    predator_count: u32,
    @size(16) obstacle_count: u32,
    pointer: Pointer,
    species: array<Species, MAX_SPECIES>,
    predators: array<Predator, MAX_PREDATORS>,
    // A center and a radius.
    obstacles: array<vec4f, MAX_OBSTACLES>,
}

@group(0) @binding(0) var<uniform> params: Params;

// Fixed when the pipeline is made, so that other scenes pay nothing for it.
override WRAP: bool = false;

// A position inside a wrapped world, or an offset the short way round. Leaves what is in range untouched.
fn fold(vector: vec3f) -> vec3f {
    if !WRAP {
        return vector;
    }
    let half = 0.5 * params.world_size;
    let folded = vector - params.world_size * round(vector / params.world_size);
    return select(clamp(folded, -half, half), vector, abs(vector) <= half);
}

// Mesa 22's software driver silently ends every loop of a thread after 65,535 turns in all.
// Once that has happened, this loop ends early too. Its bound is one that no compiler can know.
fn loops_were_cut_short() -> bool {
    var turns = 0u;
    for (var left = 3u | (params.seed & 4u); left != 0u; left &= left - 1u) {
        turns++;
    }
    return turns < 2u;
}
