//! Turns a scene into the numbers that the kernels read.

use glam::{Vec2, Vec3, Vec4};

use super::clock::Clock;
use super::flow::{gusts, turbulence};
use super::origin::{Origin, slowest_cruise};
use super::solids::{Solids, balls};
use crate::law::Law;
use crate::scene::{self, Combine, Edges, Moves, Neighbors, Scene, Steering};
use crate::shaders::flock::params::{
    EDDIES, Evolution, FarSight, Gait, Goal, Legs, Params, Pointer, PredatorSettings, Source, Species, UserRule, Vortex,
};
use crate::shaders::flock::pheromone_grid::PheromoneGrid;

/// Fleeing at weight 1, as a multiple of the most that all the ordinary rules together may steer.
const FLEE_GAIN: f32 = 8.0 / 3.0;
/// The distance that a boid keeps from an obstacle, in its own lengths.
const CLEARANCE_LENGTHS: f32 = 2.0;
/// How far a walker's position is above the ground, in its own lengths.
const LIFT_LENGTHS: f32 = 0.005;
/// A predator comes in to a cued attack at this share of its speed, so that it has some to spare, and for up to this long.
const CUED_SPEED_SHARE: f32 = 0.9;
const CUED_SECONDS: f32 = 10.0;
/// An acceleration beyond any that the rules can give.
const UNLIMITED: f32 = 1e18;
const NEVER: u32 = u32::MAX;
/// Seconds after a startle in which a boid cannot have another.
const ALARM_REST: f32 = 1.0;
/// So that the kernels can add and multiply numbers of steps.
const MOST_STEPS: u32 = 1 << 28;
/// Jitter with no period is white noise, which spreads the headings as fast as jitter of this period does.
const WHITE_JITTER_PERIOD: f32 = 1.0 / 60.0;

impl Params {
    pub fn new(scene: &Scene, origin: Origin, clock: &Clock, solids: &Solids, pointer: Pointer) -> Self {
        // A scene's times count from the end of the warm-up, and the GPU counts steps from its start.
        let (first_step, time_shift) = (if clock.is_warming_up { NEVER } else { clock.warmup_steps }, clock.time_shift);
        let step_at = |seconds: f32| first_step.saturating_add(clock.step_at(seconds.into(), scene.run.rate));
        let pheromone = PheromoneGrid::new(scene, origin);
        let cell = if scene.world.is_flat() { pheromone.side.with_z(1.0) } else { pheromone.side }.element_product();
        let scene::Evolution { food, sharing, cost, mutation, .. } = scene.evolution;
        let mut params = Self {
            world_size: scene.world.extent(),
            steer_edges: (scene.world.edges == Edges::Steer).into(),
            origin: origin.0.as_vec3(),
            slowest_cruise: slowest_cruise(scene),
            seed: fastrand::Rng::with_seed(scene.run.seed as u64).u32(..),
            dt: 1.0 / scene.run.rate as f32,
            predator_count: scene.predators.len() as u32,
            ball_count: scene.balls().count() as u32,
            solid_count: scene.solids().count() as u32,
            largest_ball: scene.balls().map(|ball| ball.ball_radius()).fold(0.0, f32::max),
            warmup_steps: first_step,
            time_shift: time_shift as f32,
            obstacle_grid: solids.grid(),
            ground: solids.terrain.as_ref().map(|terrain| terrain.on_gpu).unwrap_or_default(),
            goal_count: scene.goals.len() as u32,
            vortex_count: scene.vortices.len() as u32,
            eddy_count: if scene.flow.turbulence > 0.0 { EDDIES } else { 0 },
            has_lives: scene.has_lives().into(),
            has_bands: scene.has_bands().into(),
            has_gusts: (scene.flow.gusts > 0.0).into(),
            current: scene.world.project(scene.flow.current),
            top_flow: scene.top_flow(),
            eddies: turbulence(scene, origin),
            gusts: gusts(scene, origin),
            pheromone_diffusion: scene.pheromone_diffusion(),
            pheromone_kept: scene.left_after_a_step(scene.pheromone.fade),
            pheromone_dose: 1.0 / (cell * scene.run.rate as f32),
            pheromone,
            evolution: Evolution {
                limit: scene.population_limit(),
                food,
                sharing,
                cost,
                mutation,
                ..Default::default()
            },
            pointer,
            ..Self::default()
        };
        for (index, species) in scene.species.iter().enumerate() {
            params.species[index] = Species::new(scene, species);
            params.far_sight[index] = FarSight::new(&scene.world, species);
            params.sources[index] = Source::new(scene, origin, species);
            params.rule_settings[index] = Law::built_in().settings(species);
        }
        for (slot, rule) in params.user_rules.iter_mut().zip(&scene.rules) {
            *slot = UserRule::new(scene, rule);
        }
        for (slot, predator) in params.predators.iter_mut().zip(&scene.predators) {
            *slot = PredatorSettings::new(scene, origin, predator, step_at);
        }
        for (slot, ball) in params.balls.iter_mut().zip(balls(scene, origin)) {
            *slot = ball;
        }
        for (slot, solid) in params.solids.iter_mut().zip(solids.placed(scene, origin)) {
            *slot = solid.on_gpu;
        }
        for (slot, vortex) in params.vortices.iter_mut().zip(&scene.vortices) {
            *slot = Vortex::new(scene, origin, vortex);
        }
        for (slot, goal) in params.goals.iter_mut().zip(&scene.goals) {
            *slot = Goal::new(scene, origin, goal, step_at(goal.start), time_shift);
            slot.shape = solids.goal_shapes.settings(goal);
        }
        params
    }

    /// The bytes that an edit rewrites: all but the count, which the GPU may have changed, and what follows it.
    pub fn settings(&self) -> &[u8] {
        &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, count)]
    }
}

impl UserRule {
    fn new(scene: &Scene, rule: &scene::Rule) -> Self {
        let setting = |slot: usize| rule.settings.0.get(slot).map_or(0.0, |(_, number)| *number);
        let bit = |(index, species): (usize, &scene::Species)| u32::from(rule.steers(&species.name)) << index;
        Self {
            settings: std::array::from_fn(|vector| {
                Vec4::from(std::array::from_fn::<_, 4, _>(|part| setting(4 * vector + part)))
            }),
            species: scene.species.iter().enumerate().map(bit).sum(),
            ..Self::default()
        }
    }
}

impl Goal {
    fn new(scene: &Scene, origin: Origin, goal: &scene::Goal, start: u32, time_shift: f64) -> Self {
        let point = |index: usize| goal.path.get(index).map_or(Vec3::ZERO, |point| origin.place(scene, *point));
        Self {
            direction: scene.world.project(goal.direction).normalize_or_zero(),
            points: goal.path.len() as u32,
            start,
            head_start: scene.steps_in(time_shift - f64::from(goal.start)),
            steps: scene.steps_in(goal.seconds.into()).max(1),
            loops: goal.loops.into(),
            path: std::array::from_fn(|index| point(index).extend(0.0)),
            weight: goal.weight,
            ..Self::default()
        }
    }
}

impl Source {
    fn new(scene: &Scene, origin: Origin, species: &scene::Species) -> Self {
        let each_step = f64::from(species.source_rate) / f64::from(scene.run.rate);
        Self {
            center: origin.start_at(scene, scene.world.project(species.start_center).as_dvec3()),
            radius: species.source_radius,
            direction: scene.world.project(species.source_direction).normalize_or_zero(),
            whole: each_step.min(scene::MAX_COUNT.into()) as u32,
            fraction: (each_step.fract() * 2_f64.powi(32)).ceil() as u32,
            ..Self::default()
        }
    }
}

impl Legs {
    /// `max_slope` is in degrees.
    pub(crate) fn new(moves: Moves, length: f32, max_slope: f32) -> Self {
        match moves {
            Moves::Free => Self::default(),
            Moves::Ground => {
                Self { length, steepest: max_slope.to_radians().tan(), lift: LIFT_LENGTHS * length, ..Self::default() }
            }
        }
    }
}

impl Species {
    fn new(scene: &Scene, species: &scene::Species) -> Self {
        let cruise_speed = species.cruising_speed();
        let steps_in = |seconds: f32| scene.steps_in(seconds.into()).clamp(1, MOST_STEPS);
        let is_flat = scene.world.is_flat();
        let unless_walking = |value: f32| if species.moves == Moves::Ground { 0.0 } else { value };
        let has_law = species.law == Steering::Flock;
        let with_law = |value: f32| if has_law { value } else { 0.0 };
        let upward = |value: f32| if is_flat { 0.0 } else { unless_walking(value) };
        // A flock's edge holds about count^(2/3) boids, so flocks of any size start turns about equally often.
        let edge = f64::from(species.count).powf(if is_flat { 0.5 } else { 2.0 / 3.0 });
        let draws = edge * f64::from(steps_in(species.turn_interval));
        // Noise spreads the headings in proportion to its square times its period. The period is rounded to whole
        // steps, so the noise is scaled to keep that product.
        let jitter_over = |period: f32| {
            let rounded = steps_in(species.jitter_period) as f32 / scene.run.rate as f32;
            species.jitter * species.jitter_gain * (period / rounded).sqrt()
        };
        let startle_seconds = (2 * species.alarm_pulses - 1) as f32 * species.alarm_duration;
        Self {
            gait: Gait::of_species(scene, species),
            legs: Legs::new(species.moves, species.length, species.max_slope),
            min_speed: species.min_speed,
            cruise_speed,
            max_speed: species.max_speed,
            max_force: species.max_force,
            nearest: if species.neighbors == Neighbors::Nearest { species.nearest } else { 0 },
            radius: species.radius,
            fov_cos_square: fov_cos_square(species.fov),
            personal_space: with_law(species.personal_space),
            spacing: species.spacing.max(species.personal_space).max(1e-18),
            separation: species.separation * species.separation_gain,
            alignment: species.alignment * species.alignment_gain,
            cohesion: species.cohesion * species.cohesion_gain,
            level: upward(species.level),
            cruise: species.cruise,
            jitter: jitter_over(species.jitter_period),
            white_jitter: if species.jitter_period == 0.0 { jitter_over(WHITE_JITTER_PERIOD) } else { 0.0 },
            jitter_steps: steps_in(species.jitter_period),
            flee: species.flee * FLEE_GAIN * species.max_force,
            regroup: species.regroup * species.flee * FLEE_GAIN * species.max_force,
            height: upward(species.height),
            room: species.room,
            view_bias: view_bias(species.fov, is_flat),
            max_acceleration: species.max_acceleration.unwrap_or(UNLIMITED),
            headway: 1.0 - 1.0 / species.headway,
            inertia: unless_walking(scene.left_after_a_step(species.inertia)),
            sink: upward(species.sink),
            turn: species.turn * species.turn_gain,
            turn_angle: species.turn_angle.to_radians(),
            turn_chance: (f64::from(u32::MAX) / draws) as u32,
            alarm_burst: species.alarm * species.alarm_burst,
            alarm_swerve: species.alarm * species.alarm_swerve,
            clearance: CLEARANCE_LENGTHS * species.length,
            weights: species.evolving_weights(),
            carry: with_law(unless_walking(species.carry)),
            leadership: species.leadership * species.turn_gain,
            lead_chance: (f64::from(u32::MAX) / (edge * f64::from(steps_in(species.lead_interval)))) as u32,
            has_force_budget: (species.combine == Combine::Precedence).into(),
            group_limit: species.group_limit as f32,
            lead_steps: steps_in(species.lead_duration),
            turn_delay: steps_in(species.turn_delay),
            turn_steps: steps_in(species.turn_duration),
            alarm_delay: steps_in(species.alarm_delay),
            alarm_steps: steps_in(species.alarm_duration),
            alarm_life: steps_in(species.alarm_life),
            // It must rest for longer than its neighbors show the alarm that it gave them, or they would startle it
            // again.
            alarm_rest: steps_in(startle_seconds + ALARM_REST.max(3.0 * species.alarm_delay)),
            alarm_pulses: species.alarm_pulses,
            vertical_edges: unless_walking(1.0),
            has_law: has_law.into(),
            land: species.land,
            flight_steps: steps_in(species.flight_time),
            waking_chance: species.rest_time.map_or(0, |seconds| u32::MAX / steps_in(seconds)),
            ..Self::default()
        }
    }
}

/// c * |c| for c = cos(fov / 2). It uses the double-angle formula, which is exact at 90, 180 and 270 degrees.
fn fov_cos_square(fov: f32) -> f32 {
    let square = ((1.0 + f64::from(fov).to_radians().cos()) / 2.0) as f32;
    match fov {
        // Beyond -1, so that rounding cannot hide a boid straight behind.
        360.0 => -2.0,
        180.0.. => -square,
        _ => square,
    }
}

/// The mean cosine of the angle from the heading, over all directions in view.
fn view_bias(fov: f32, is_flat: bool) -> f32 {
    let half = (0.5 * fov.to_radians()).max(1e-6);
    if is_flat { half.sin() / half } else { 0.5 * (1.0 + half.cos()) }
}

impl PredatorSettings {
    fn new(scene: &Scene, origin: Origin, predator: &scene::Predator, step_at: impl Fn(f32) -> u32) -> Self {
        let is_level = scene.world.is_flat() || predator.moves == Moves::Ground;
        let dive = if is_level { Vec2::X } else { Vec2::from_angle(predator.dive.to_radians()) };
        let (sine, cosine) = predator.strike_from.to_radians().sin_cos();
        // A 2D world's bearings are in its own plane, with 0 from above.
        let from = if scene.world.is_flat() { Vec3::new(sine, cosine, 0.0) } else { Vec3::new(sine, 0.0, cosine) };
        let approach = -CUED_SPEED_SHARE * predator.speed * (from * dive.x + Vec3::Y * dive.y);
        // From over half a wrapped world away, the short way to its aim would be another.
        let room =
            if scene.world.wraps() { (0.45 * scene.world.extent() / approach.abs()).min_element() } else { f32::MAX };
        let entry =
            predator.strike.map_or(predator.start, |strike| predator.start.max(strike - CUED_SECONDS.min(room)));
        Self {
            aim: predator.strike_at.map_or(Vec3::ZERO, |aim| origin.place(scene, aim)),
            has_aim: predator.strike_at.is_some().into(),
            strike: predator.strike.map_or(0, &step_at),
            approach,
            gait: Gait::of_predator(scene, predator),
            legs: Legs::new(predator.moves, predator.length(), predator.max_slope),
            start: if predator.enabled { step_at(entry) } else { NEVER },
            stop: predator.stop.map_or(NEVER, step_at),
            speed: predator.speed,
            max_force: predator.max_force,
            scare_radius: predator.scare_radius,
            warning: predator.warning,
            catch_radius: predator.catch_radius,
            attack_seconds: predator.attack,
            overshoot_seconds: predator.overshoot,
            length: predator.length(),
            cruise_speed: predator.cruising_speed(),
            shadow_seconds: predator.shadow,
            course: scene.world.project(predator.course),
            is_steered: predator.steered.into(),
            dive,
            ..Self::default()
        }
    }
}
