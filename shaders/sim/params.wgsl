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
    // Those that genes multiply, as the scene gives them.
    weights: vec4f,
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
    goal: f32,
    carry: f32,
    flow: f32,
    smell: f32,
    leadership: f32,
    lead_dash: f32,
    // Out of 2^32, for each boid at the edge at each step.
    lead_chance: u32,
    has_precedence: u32,
    group_limit: f32,
    // These are in steps.
    lead_steps: u32,
    turn_delay: u32,
    turn_steps: u32,
    alarm_delay: u32,
    alarm_steps: u32,
    alarm_life: u32,
    // From one startle to the soonest that it can have another.
    alarm_rest: u32,
    // In place of `jitter`, for a period of 0.
    white_jitter: f32,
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
    @size(16) catch_radius: f32,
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

struct Goal {
    // Of length 1, or 0 for a goal with a path.
    direction: vec3f,
    points: u32,
    // In steps: when it sets off, how long it had gone for by then, and how long its path takes.
    start: u32,
    head_start: u32,
    steps: u32,
    loops: u32,
    path: array<vec4f, 32>,
}

struct Vortex {
    center: vec3f,
    radius: f32,
    axis: vec3f,
    speed: f32,
}

// A wave of the turbulence.
struct Eddy {
    // To a meter along each axis.
    waves: vec3f,
    phase: f32,
    sway: vec3f,
    steps: u32,
}

struct Evolution {
    // The most boids, or 0 with no evolution.
    limit: u32,
    food: f32,
    sharing: f32,
    cost: f32,
    @size(16) mutation: f32,
}

const SCARES: u32 = 1u;
const ATTRACTS: u32 = 2u;
const MAX_OBSTACLES: u32 = 256u;

struct Params {
    world_size: vec3f,
    steer_edges: u32,
    // The point of the scene that all positions here count from.
    origin: vec3f,
    slowest_cruise: f32,
    seed: u32,
    dt: f32,
    predator_count: u32,
    obstacle_count: u32,
    goal_count: u32,
    vortex_count: u32,
    eddy_count: u32,
    has_lives: u32,
    current: vec3f,
    top_flow: f32,
    // In a step: the share of a difference in pheromone that crosses to the next cell, the share that does not fade,
    // and the level that a full dose adds.
    scent_diffusion: vec3f,
    scent_kept: f32,
    scent_dose: f32,
    @size(12) has_bands: u32,
    scent: ScentGrid,
    evolution: Evolution,
    pointer: Pointer,
    species: array<Species, MAX_SPECIES>,
    predators: array<Predator, MAX_PREDATORS>,
    // A center and a radius.
    obstacles: array<vec4f, MAX_OBSTACLES>,
    goals: array<Goal, 8>,
    vortices: array<Vortex, 8>,
    eddies: array<Eddy, 8>,
    // After the settings, since deaths and births change it, and the CPU then leaves it alone.
    count: u32,
    // The first thread of a search that is dispatched in slices.
    first: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

// Fixed when the pipeline is made, so that other scenes pay nothing for it.
override WRAP: bool = false;
// Whether the scene uses any of law/further.wgsl, or has a flow.
override FURTHER: bool = false;

// In place of `thread_index`, for a kernel that may be dispatched in slices.
fn searcher(thread: Thread) -> u32 {
    return params.first + thread_index(thread);
}

// A position inside a wrapped world, or an offset the short way round. Leaves what is in range untouched.
fn fold(vector: vec3f) -> vec3f {
    if !WRAP {
        return vector;
    }
    let half = 0.5 * params.world_size;
    let folded = vector - params.world_size * round(vector / params.world_size);
    return select(clamp(folded, -half, half), vector, abs(vector) <= half);
}

// For each axis of a wrapped world, the sine of a position as an angle round it, after so many more turns.
fn sines_round_world(position: vec3f, more: f32) -> vec3f {
    let turns = position / params.world_size + more;
    return vec3f(wave(turns.x), wave(turns.y), wave(turns.z));
}

// The circular mean: a middle of positions that does not depend on where the walls are.
fn circular_mean(sines: vec3f, cosines: vec3f) -> vec3f {
    // `atan2` is undefined for a cosine of 0.
    return params.world_size / TAU * atan2(sines, select(cosines, vec3f(1e-9), abs(cosines) < vec3f(1e-9)));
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
