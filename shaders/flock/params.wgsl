// The scene as the kernels see it, filled by src/flock/params.rs. Lengths are in meters and speeds in meters a second.
// docs/settings.md explains the fields that are named after scene keys.

import package::flock::boid::{MAX_PREDATORS, MAX_SPECIES};
import package::flock::pheromone_grid::PheromoneGrid;
import package::gpu::dispatch::{Thread, thread_index};

struct Gait {
    flies: u32,
    // Beats a second, at rest and for each meter a second of speed. A walker's goes by its `pace`, and not its speed.
    beat_rate: f32,
    beat_rate_per_speed: f32,
    max_speed: f32,
    // The share of the way that the bank goes, each step, to what the turn needs.
    bank_follow: f32,
    // From one bout of flapping to the next.
    bout_steps: u32,
    walks: u32,
    // 1 for a flier that never glides.
    least_effort: f32,
}

// How an animal walks. It is all 0 for one that swims or flies.
struct Legs {
    // Its body's, over which it feels the slope.
    length: f32,
    // The tangent of `max_slope`.
    steepest: f32,
    // Its position is this far above the ground, so that a floor that lies on the ground is no obstacle to it.
    @size(8) lift: f32,
}

struct Species {
    gait: Gait,
    legs: Legs,
    // The weights of separation, alignment, cohesion and flee, without their gains. Measures of evolution need them.
    weights: vec4f,
    min_speed: f32,
    cruise_speed: f32,
    max_speed: f32,
    max_force: f32,
    // How many nearest neighbors it follows, or 0 if it follows all within the radius.
    nearest: u32,
    radius: f32,
    // c * |c|, where c is the cosine of half the field of view.
    fov_cos_square: f32,
    // It avoids every boid within this distance, even one that is not its neighbor.
    personal_space: f32,
    // The push of separation falls to 0 at this distance.
    spacing: f32,
    // Like `jitter`, `flee`, `regroup`, `turn` and `leadership`, these three are weights times their gains.
    separation: f32,
    alignment: f32,
    cohesion: f32,
    level: f32,
    cruise: f32,
    jitter: f32,
    jitter_steps: u32,
    flee: f32,
    regroup: f32,
    // The weight of the pull to the middle height.
    height: f32,
    // The mean distance that it keeps from its flockmates.
    room: f32,
    // The mean cosine of the angle between its heading and the directions in its view.
    view_bias: f32,
    max_acceleration: f32,
    // The share by which a distance straight ahead or behind feels shorter.
    headway: f32,
    // The share of the last step's sideways push that is left in this one.
    inertia: f32,
    // The share of gravity that it does not make up for when it banks, climbs or dives.
    sink: f32,
    turn: f32,
    // In radians.
    turn_angle: f32,
    // Out of 2^32, for each boid at the edge at each step.
    turn_chance: u32,
    // These two are multiplied by the `alarm` weight.
    alarm_burst: f32,
    alarm_swerve: f32,
    // The distance that it keeps from an obstacle.
    clearance: f32,
    // The share of the flow that carries it.
    carry: f32,
    leadership: f32,
    // Out of 2^32, for each boid at the edge at each step.
    lead_chance: u32,
    // Whether its ordinary rules take their force in turn from a budget, in place of being summed.
    has_force_budget: u32,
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
    // How many times it swerves when it is startled.
    alarm_pulses: u32,
    // The strength of noise that is new at each step. It is used in place of `jitter` when `jitter_period` is 0.
    white_jitter: f32,
    // The weight of steer-back from the top and the bottom of the world.
    vertical_edges: f32,
    land: f32,
    // How long it flies before it lands.
    flight_steps: u32,
    // Out of 2^32, for each resting boid at each step.
    waking_chance: u32,
    // Whether the built-in rules steer it.
    @size(12) has_law: u32,
}

// One of the two grids by which a species sees the flock beyond its neighbors.
struct SightGrid {
    cells_per_meter: vec3f,
    // The standard deviation of the Gaussian by which a boid weighs what it sees.
    width: f32,
    // In a wrapped world, the number of cells along each axis.
    @size(16) cells_across: vec3u,
}

// Indices of `FarSight.grids`: for `far_radius`, and for `far_range`.
const FINE: u32 = 0u;
const COARSE: u32 = 1u;

struct FarSight {
    grids: array<SightGrid, 2>,
    weight: f32,
    sheet_gain: f32,
    sheet_density: f32,
    alignment: f32,
    @size(16) rejoin_gain: f32,
}

struct PredatorSettings {
    gait: Gait,
    legs: Legs,
    // It hunts from this step until that one.
    start: u32,
    stop: u32,
    speed: f32,
    max_force: f32,
    scare_radius: f32,
    // How long it attacks, and then flies straight on.
    attack_seconds: f32,
    overshoot_seconds: f32,
    length: f32,
    cruise_speed: f32,
    // How long it then keeps near the flock before it attacks again.
    shadow_seconds: f32,
    // The cosine and the sine of its dive.
    dive: vec2f,
    warning: f32,
    @size(12) catch_radius: f32,
    // The velocity that it wants, if it is steered from outside.
    course: vec3f,
    is_steered: u32,
    // Where its cued attack hits, if `has_aim`, and the step at which it does, which is 0 with no cue.
    aim: vec3f,
    strike: u32,
    // The velocity at which it comes in to that attack.
    approach: vec3f,
    has_aim: u32,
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

// An obstacle that is not a plain ball.
struct Solid {
    // For a mesh, this and `half_size` are those of its distance field.
    center: vec3f,
    // As in flock/solids.wgsl.
    shape: u32,
    half_size: vec3f,
    // No part of it is farther from its center.
    reach: f32,
    x_axis: vec3f,
    // 1, or -1 for a container.
    side: f32,
    y_axis: vec3f,
    // These three are of a mesh's field, and otherwise 0.
    cell_size: f32,
    z_axis: vec3f,
    first_texel: u32,
    @size(16) cells: vec3u,
}

// Where the cells lie that list a scene's obstacles, if it has many.
struct ObstacleGrid {
    low: vec3f,
    // Whether all is open beyond the grid, as it is unless the scene has a container.
    is_free_beyond: u32,
    @size(16) cell_size: vec3f,
    @size(16) cells: vec3u,
}

struct Ground {
    // The x and z of the middle of its map's first pixel, and those from one pixel to the next.
    first_pixel: vec2f,
    pixel_size: vec2f,
    pixels: vec2u,
    // The height of black, and how much higher white is.
    base: f32,
    relief: f32,
    // The most that it rises in a meter.
    steepest: f32,
    // None of the map is farther than this from zero, along any axis.
    span: f32,
    // Whether the map repeats beyond the world, and is not mirrored.
    @size(8) repeats: u32,
}

// Where a species streams out.
struct Source {
    center: vec3f,
    radius: f32,
    direction: vec3f,
    // How many come out in a step: a whole number, and a fraction out of 2^32.
    whole: u32,
    @size(16) fraction: u32,
}

// It is all 0 for a goal with no shape.
struct GoalShape {
    // Of the box that its stations are within.
    half_size: vec3f,
    width: f32,
    // The usual distance from one station to the next.
    spacing: f32,
    first_station: u32,
    // Whether it is a picture, whose depth does not vary.
    @size(8) is_flat: u32,
}

struct Goal {
    shape: GoalShape,
    @size(16) weight: f32,
    // Of length 1, or 0 for a goal with a path.
    direction: vec3f,
    points: u32,
    // In steps: when it sets off, how much of its path is already covered by then, and how long the path takes. Only a
    // change of rate gives it a head start.
    start: u32,
    head_start: u32,
    steps: u32,
    loops: u32,
    path: array<vec4f, MAX_PATH_POINTS>,
}

struct Vortex {
    center: vec3f,
    radius: f32,
    axis: vec3f,
    speed: f32,
}

// A wave of the turbulence, or of the gusts.
struct Eddy {
    // Waves to a meter, along each axis.
    waves: vec3f,
    phase: f32,
    // The wave's peak velocity, or for a gust its peak acceleration.
    sway: vec3f,
    // How far its phase advances in a step, out of 2^32.
    advance: u32,
}

struct Evolution {
    // The most boids, or 0 with no evolution.
    limit: u32,
    food: f32,
    sharing: f32,
    cost: f32,
    @size(16) mutation: f32,
}

// One of a scene's own rules.
struct UserRule {
    settings: array<vec4f, RULE_SETTING_VECTORS>,
    // A bit for each species that it steers.
    @size(16) species: u32,
}

// Values of `Pointer.effect`. At 0 it does nothing.
const SCARES: u32 = 1u;
const ATTRACTS: u32 = 2u;

// This many obstacles fit here, and an animal steers by no more at a time. See flock/nearby.wgsl.
const FEW_OBSTACLES: u32 = 8u;
const MAX_USER_RULES: u32 = 8u;
const MAX_GOALS: u32 = 8u;
const MAX_PATH_POINTS: u32 = 32u;
const MAX_VORTICES: u32 = 8u;
const EDDIES: u32 = 8u;
// The settings that rules ask for by name are stored four to a vector, in this many vectors for each species, and
// for each of a scene's own rules.
const RULE_SETTING_VECTORS: u32 = 8u;

struct Params {
    world_size: vec3f,
    // Whether the world's edges steer boids back.
    steer_edges: u32,
    // The point of the scene that all positions here count from.
    origin: vec3f,
    // The lowest cruise speed of any species.
    slowest_cruise: f32,
    seed: u32,
    dt: f32,
    predator_count: u32,
    ball_count: u32,
    goal_count: u32,
    vortex_count: u32,
    eddy_count: u32,
    // Whether boids store a `Life`: genes, energy and leadership.
    has_lives: u32,
    current: vec3f,
    // About the speed of the fastest flow.
    top_flow: f32,
    // In a step: the share of a difference in pheromone that crosses to the next cell, the share that does not fade,
    // and the level that a full dose adds.
    pheromone_diffusion: vec3f,
    pheromone_kept: f32,
    pheromone_dose: f32,
    // Whether boids store which band they are in: a subgroup under `group_limit`. See rules/shun.wgsl.
    has_bands: u32,
    has_gusts: u32,
    solid_count: u32,
    largest_ball: f32,
    // The step at which the scene's time starts, and what is added to that time after a change of rate.
    warmup_steps: u32,
    @size(8) time_shift: f32,
    obstacle_grid: ObstacleGrid,
    ground: Ground,
    pheromone: PheromoneGrid,
    evolution: Evolution,
    pointer: Pointer,
    species: array<Species, MAX_SPECIES>,
    far_sight: array<FarSight, MAX_SPECIES>,
    sources: array<Source, MAX_SPECIES>,
    rule_settings: array<array<vec4f, RULE_SETTING_VECTORS>, MAX_SPECIES>,
    user_rules: array<UserRule, MAX_USER_RULES>,
    predators: array<PredatorSettings, MAX_PREDATORS>,
    // The plain balls, each a center and a radius.
    balls: array<vec4f, FEW_OBSTACLES>,
    solids: array<Solid, FEW_OBSTACLES>,
    goals: array<Goal, MAX_GOALS>,
    vortices: array<Vortex, MAX_VORTICES>,
    eddies: array<Eddy, EDDIES>,
    gusts: array<Eddy, EDDIES>,
    // The number of boids. Deaths and births change it on the GPU, so it comes after all that an edit rewrites.
    count: u32,
    // The first thread of a search that is dispatched in slices.
    @size(12) first_thread: u32,
}

var<uniform> params: Params;

// Whether the scene has a flow, or uses any rule that is off by default. Without, none of that code is compiled.
override OPTIONAL_FEATURES: bool = false;
// Whether any species has far sight. It is apart from the above, since the built-in flocks use it and none of those.
override FAR_SIGHT: bool = false;
// Whether any species lands.
override LANDING: bool = false;
// Whether the built-in rules steer any species, and whether there is any that they do not.
override ANY_LAW: bool = true;
override ANY_LAWLESS: bool = false;

// In place of `thread_index`, for a kernel that the scheduler may dispatch a slice at a time.
fn sliced_thread_index(thread: Thread) -> u32 {
    return params.first_thread + thread_index(thread);
}
