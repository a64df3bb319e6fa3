//! Makes a film's end run into its start. The film opens on what follows its own last frame, and over its first half
//! each animal moves from there to where the run has it. Each is drawn once, so nothing is seen double.

use std::f64::consts::TAU;
use std::mem::offset_of;

use glam::{FloatExt, Vec3, Vec4, Vec4Swizzles};

use super::filmed_run::{FilmedRun, snapped};
use crate::error::{Error, Result};
use crate::flock::{Animal, Animals, Flock};
use crate::render::Camera;
use crate::scene::{ColorBy, MAX_PREDATORS, Scene, World};
use crate::search::IndexedFlock;
use crate::shaders::flock::run_state::{AWAY, Predator, RunState};

/// The share of the film that the blend takes.
const BLEND_SHARE: f64 = 0.5;
/// A predator that is in only one of the two runs comes or goes within this share of the blend.
const FADE_SHARE: f32 = 0.2;
/// The most that the blend spreads a flock, to make up for what mixing two flocks takes from its size.
const MOST_SPREADING: f32 = 2.0;

/// Refuses a scene that shows something which cannot be blended.
pub(crate) fn check_loop(scene: &Scene) -> Result<()> {
    let (look, scene) = (&scene.look, &scene.with_keyed_features());
    let obstacles = [
        (scene.has_turnover(), "boids that come and go", "use no source, evolution or catch_radius"),
        (look.trails > 0.0, "trails", "--set look.trails=0"),
        (look.highlight.is_some(), "a highlighted boid", "remove look.highlight"),
        (look.streaks && scene.has_flow(), "the flow's streaks", "--set look.streaks=false"),
        (look.haze && scene.pheromone.enabled, "the pheromone's haze", "--set look.haze=false"),
        (
            matches!(look.color_by, ColorBy::Group | ColorBy::Fear | ColorBy::Leader),
            "these colors",
            "set another look.color_by",
        ),
    ];
    let found = obstacles.into_iter().find(|(is_there, ..)| *is_there);
    found.map_or(Ok(()), |(_, what, cure)| Err(Error::option(format!("--loop cannot blend {what}; {cure}"))))
}

/// A run at one moment, in local coordinates.
struct Moment {
    boids: Vec<Animal>,
    predators: [Predator; MAX_PREDATORS],
    camera: Camera,
    /// Where the camera is expected to be a frame later.
    next_camera: Camera,
}

/// A run, with its animals before and after its last step.
struct Watched {
    run: FilmedRun,
    states: [Animals; 2],
}

impl Watched {
    fn new(run: FilmedRun) -> Result<Self> {
        let animals = || run.simulation.flock().snapshot().animals();
        Ok(Self { states: [animals()?, animals()?], run })
    }

    /// `frame` is the number of steps from one frame to the next.
    fn at(&mut self, moment: f64, frame: f64, on_step: &mut dyn FnMut()) -> Result<Moment> {
        let step = snapped(moment).ceil();
        if self.run.steps() < step {
            for (state, step) in self.states.iter_mut().zip([step - 1.0, step]) {
                self.run.reach(step, on_step)?;
                *state = self.run.simulation.flock().snapshot().animals()?;
            }
        }
        let blend = self.run.reach(moment, on_step)?;
        let flock = self.run.simulation.flock();
        let Animals { boids, predators: present } = self.states[0].toward(&self.states[1], blend, &flock.scene.world);
        let local = |animal: Animal| animal.into_local(flock.origin, &flock.scene);
        let mut predators = flock.run_state()?.predators;
        for animal in present {
            let own = &mut predators[animal.id as usize];
            *own = Predator {
                phase: own.phase,
                timer: own.timer,
                presence: own.presence,
                ..local(animal).into_predator()
            };
        }
        let [camera, next_camera] = [blend, blend + frame as f32].map(|blend| self.run.camera.at(blend));
        Ok(Moment { boids: boids.into_iter().map(local).collect(), predators, camera, next_camera })
    }
}

/// For each thing that is blended, the way from the one run's to the other's: in position, and in phase of the beat.
/// Both may wrap round, so each is kept nearest to what it last was, or it would jump.
#[derive(Default)]
struct Gaps(Vec<Option<Vec4>>);

impl Gaps {
    fn update(&mut self, index: usize, gap: Vec4, world: &World) -> Vec4 {
        self.0.resize(self.0.len().max(index + 1), None);
        let period = world.extent().extend(1.0);
        let laps = ((self.0[index].unwrap_or_default() - gap) / period).round();
        *self.0[index].insert(gap + period * if world.wraps() { laps } else { Vec4::W * laps.w })
    }
}

/// How far the blend has come, from 0 at the film's end to 1 at the run itself.
#[derive(Clone, Copy)]
struct Progress {
    share: f32,
    /// Its change in a second.
    rate: f32,
}

/// `gap` is as `Gaps` has it. `drift` is the camera's own gap, which the animal need not be seen to travel.
fn between(from: &Animal, to: &Animal, gap: Vec4, drift: Vec3, Progress { share, rate }: Progress) -> Animal {
    Animal {
        position: (Vec3::from(from.position) + share * gap.xyz()).into(),
        velocity: (from.own_velocity().lerp(to.own_velocity(), share) + rate * (gap.xyz() - drift)).into(),
        bank: from.bank.lerp(to.bank, share),
        beat: (from.beat + share * gap.w).rem_euclid(1.0),
        effort: from.effort.lerp(to.effort, share),
        ..to.clone()
    }
}

/// The mean of some boids' positions, and their variance along each axis.
fn spread_of(boids: &[Animal]) -> (Vec3, Vec3) {
    let mean = |of: &dyn Fn(Vec3) -> Vec3| {
        (boids.iter().map(|boid| of(boid.position.into()).as_dvec3()).sum::<glam::DVec3>() / boids.len() as f64)
            .as_vec3()
    };
    let center = mean(&|position| position);
    (center, mean(&|position| (position - center).powf(2.0)))
}

/// Points halfway between those of two flocks lie closer together than either's, so they are spread out again.
fn restore_size(boids: &mut [Animal], [from, to]: [&[Animal]; 2], share: f32) {
    let (center, variance) = spread_of(boids);
    let wanted = spread_of(from).1.lerp(spread_of(to).1, share);
    let scale = (wanted / variance.max(Vec3::splat(1e-20))).map(f32::sqrt).min(Vec3::splat(MOST_SPREADING));
    boids.iter_mut().for_each(|boid| boid.position = (center + scale * (Vec3::from(boid.position) - center)).into());
}

pub(super) struct Loop {
    /// Holds the animals as they are to be drawn.
    pub shown: IndexedFlock,
    /// The run, and the same run a whole film later.
    early: Watched,
    late: Watched,
    /// In steps: the film's length, one frame's, and the last moment that has been blended.
    length: f64,
    frame: f64,
    reached: f64,
    gaps: Gaps,
    /// How long the waves and the clouds have been moving at the film's start.
    start_time: f64,
}

impl Loop {
    /// Both runs must be at the film's start.
    pub fn new([early, late]: [FilmedRun; 2], length: f64, frame: f64) -> Result<Self> {
        let flock = early.simulation.flock();
        let start_time = flock.clock.total_time(flock.scene.run.rate);
        let shown = IndexedFlock::new(Flock::new(&flock.gpu, flock.scene.clone(), flock.origin)?);
        let (early, late) = (Watched::new(early)?, Watched::new(late)?);
        Ok(Self { shown, early, late, length, frame, reached: -frame, gaps: Gaps::default(), start_time })
    }

    /// How many steps both runs take together, to show a moment of a film of this length.
    pub fn steps_to(moment: f64, length: f64) -> f64 {
        moment + length + moment.min(BLEND_SHARE * length)
    }

    pub fn check_exact(&self) -> Result<()> {
        self.early.run.simulation.wait().and(self.late.run.simulation.wait())
    }

    /// Fills `shown` for a moment, and gives the camera then and a frame later. Moments must come in order.
    pub fn show(&mut self, moment: f64, on_step: &mut dyn FnMut()) -> Result<[Camera; 2]> {
        // The gaps must be followed through any frames that are not drawn.
        while moment < BLEND_SHARE * self.length && self.reached + 1.5 * self.frame < moment {
            self.blend(self.reached + self.frame, on_step)?;
        }
        let Moment { boids, predators, camera, next_camera } = self.blend(moment, on_step)?;
        let (source, flock) = (self.early.run.simulation.flock(), &mut self.shown.flock);
        let rate = f64::from(source.scene.run.rate);
        flock.scene = self.early.run.simulation.scene().at(source.time() - (self.early.run.steps() - moment) / rate);
        flock.solids = source.solids.clone();
        // Waves and clouds run forward and then back, since no blend could bring them round.
        flock.scene.look.time +=
            (self.start_time + (TAU * moment / self.length).sin() * self.length / (TAU * rate)) as f32;
        flock.fill(0, boids.into_iter())?;
        for buffer in [&flock.buffers.run_state, &flock.buffers.previous_run_state] {
            flock.gpu.write_field(buffer, offset_of!(RunState, predators), &predators);
        }
        Ok([camera, next_camera])
    }

    fn blend(&mut self, moment: f64, on_step: &mut dyn FnMut()) -> Result<Moment> {
        let (to, steps) = (self.early.at(moment, self.frame, on_step)?, BLEND_SHARE * self.length);
        self.reached = moment;
        if moment >= steps {
            return Ok(to);
        }
        let from = self.late.at(moment + self.length, self.frame, on_step)?;
        let scene = self.early.run.simulation.settings();
        let (t, seconds) = ((moment / steps).max(0.0) as f32, steps as f32 / scene.run.rate as f32);
        let progress = Progress { share: t * t * (3.0 - 2.0 * t), rate: 6.0 * t * (1.0 - t) / seconds };
        let (world, share) = (&scene.world, progress.share);

        let drift = self.gaps.update(0, (to.camera.shot().eye - from.camera.shot().eye).extend(0.0), world).xyz();
        let next_gap = to.next_camera.shot().eye - from.next_camera.shot().eye;
        let next_camera = from.next_camera.blended(&to.next_camera, drift + world.short_way(next_gap - drift), share);
        let mut animal = |index: usize, from: &Animal, to: &Animal| {
            let gap = (Vec3::from(to.position) - Vec3::from(from.position)).extend(to.beat - from.beat);
            let mut animal = between(from, to, self.gaps.update(1 + index, gap, world), drift, progress);
            animal.position = world.short_way(animal.position.into()).into();
            animal
        };
        let predators = std::array::from_fn(|slot| {
            let (one, other) = (from.predators[slot], to.predators[slot]);
            let fading = |share: f32| ((share - 0.5) / FADE_SHARE + 0.5).clamp(0.0, 1.0);
            match [&one, &other].map(|predator| Animal::from_predator(slot as u32, predator)) {
                [Some(from), Some(to)] => {
                    let Predator { phase, timer, .. } = if share < 0.5 { one } else { other };
                    Predator {
                        phase,
                        timer,
                        presence: one.presence.lerp(other.presence, share),
                        ..animal(slot, &from, &to).into_predator()
                    }
                }
                // These move with the camera's blend, and so keep their places in the picture.
                _ if one.phase != AWAY => Predator {
                    position: one.position + share * drift,
                    presence: one.presence * fading(1.0 - share),
                    ..one
                },
                _ => Predator {
                    position: other.position - (1.0 - share) * drift,
                    presence: other.presence * fading(share),
                    ..other
                },
            }
        });
        let pairs = from.boids.iter().zip(&to.boids).enumerate();
        let mut boids: Vec<Animal> = pairs.map(|(index, (from, to))| animal(MAX_PREDATORS + index, from, to)).collect();
        if !world.wraps() && !boids.is_empty() {
            restore_size(&mut boids, [&from.boids, &to.boids], share);
        }
        Ok(Moment { boids, predators, camera: from.camera.blended(&to.camera, drift, share), next_camera })
    }
}
