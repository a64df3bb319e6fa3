//! The simulation: fixed steps on the GPU, with no knowledge of windows or drawing.

mod buffers;
mod links;
mod params;
mod sort;
mod stages;
mod start;
mod state;
mod tree;

pub use links::Link;
pub(crate) use sort::Survey;
pub(crate) use start::{MAX_COORDINATE, MAX_VELOCITY, random_velocity};
pub use state::Animal;
pub(crate) use state::Flock;

use self::buffers::Buffers;
use self::params::Params;
use self::stages::{Stages, Variant};
use self::state::{CUT_SHORT, Hunt, Motion, Place, Pose};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, capacity};
use crate::scene::Scene;

/// Bounds the commands recorded at a time: Metal allows only a few thousand passes.
const STEPS_PER_SUBMISSION: u32 = 16;

/// The parts of a step, in order.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Sort,
    Steer,
    Hunt,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Sort, Self::Steer, Self::Hunt];
}

/// A run of a scene. Its state stays on the GPU until asked for.
pub struct Simulation {
    gpu: Gpu,
    scene: Scene,
    pub(crate) buffers: Buffers,
    variant: Variant,
    stages: Stages,
    warmup_steps: u32,
    steps: u32,
    /// Whether `buffers.sorted` is the newest state, rather than the one before.
    is_sorted: bool,
    has_tree: bool,
    /// Whether any were enabled at the last step. One that is switched off hunts for one step more.
    had_hunters: bool,
}

impl Simulation {
    /// Starts a scene from its seed.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        Self::start(gpu, scene.clone(), start::random_boids)
    }

    /// Starts a scene from the given boids, which replace its counts.
    pub fn with_boids(gpu: &Gpu, scene: &Scene, boids: &[Animal]) -> Result<Self> {
        let (mut scene, mut boids) = (scene.clone(), boids.to_vec());
        start::adopt(&mut scene, &mut boids)?;
        Self::start(gpu, scene, |_| boids)
    }

    pub(crate) fn from_either(gpu: &Gpu, scene: &Scene, boids: Option<&[Animal]>) -> Result<Self> {
        boids.map_or_else(|| Self::new(gpu, scene), |boids| Self::with_boids(gpu, scene, boids))
    }

    fn start(gpu: &Gpu, scene: Scene, boids: impl FnOnce(&Scene) -> Vec<Animal>) -> Result<Self> {
        check(gpu, &scene)?;
        // First, so that a flock too large for the GPU is refused before it is made.
        let buffers = Buffers::new(gpu, scene.count());
        gpu.check()?;
        buffers.flock.upload(gpu, &boids(&scene));
        let variant = Variant::new(&scene);
        let stages = Stages::new(gpu, &buffers, scene.count(), variant);
        let mut simulation = Self {
            gpu: gpu.clone(),
            had_hunters: scene.has_hunters(),
            scene,
            buffers,
            variant,
            stages,
            warmup_steps: 0,
            steps: 0,
            is_sorted: false,
            has_tree: false,
        };
        simulation.begin();
        gpu.check().map(|()| simulation)
    }

    /// Makes the present state step 0, with the predators that are there from the start.
    fn begin(&mut self) {
        self.warmup_steps = self.warmup_steps.saturating_add(std::mem::take(&mut self.steps));
        self.write_params(self.warmup_steps);
        self.gpu.clone().submit(|encoder| {
            self.record_index(encoder);
            if self.scene.has_hunters() {
                self.stages.start_hunt.dispatch(&mut encoder.begin_compute_pass(&Default::default()), 1);
            }
        });
    }

    fn write_params(&self, warmup_steps: u32) {
        self.gpu.write(&self.buffers.params, &[Params::new(&self.scene, warmup_steps)]);
    }

    /// The scene being run.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Steps taken since the warm-up.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// Seconds simulated since the warm-up.
    pub fn time(&self) -> f64 {
        f64::from(self.steps) / f64::from(self.scene.run.rate)
    }

    /// Seconds simulated in all.
    pub(crate) fn age(&self) -> f64 {
        self.time() + f64::from(self.warmup_steps) / f64::from(self.scene.run.rate)
    }

    /// The `WRAP` switch that this run's kernels are compiled with.
    pub(crate) fn wraps(&self) -> bool {
        self.variant.wrap
    }

    pub(crate) fn is_sorted(&self) -> bool {
        self.is_sorted
    }

    /// Changes settings in mid-run. The counts and the number of predators must stay as they are.
    pub(crate) fn edit(&mut self, scene: &Scene) {
        self.scene = scene.clone();
        self.write_params(self.warmup_steps);
        if self.variant != Variant::new(scene) {
            self.variant = Variant::new(scene);
            self.stages = Stages::new(&self.gpu, &self.buffers, scene.count(), self.variant);
        }
    }

    /// Takes steps with no predator. The state they reach becomes step 0.
    pub fn warm_up(&mut self, steps: u32) -> Result<()> {
        self.warm_up_by(|simulation| simulation.step(steps))
    }

    /// `warm_up` for a caller that takes the steps itself.
    pub(crate) fn warm_up_by(&mut self, take_steps: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.write_params(u32::MAX);
        self.gpu.write(&self.buffers.hunt, &Hunt::default().hunters);
        take_steps(self)?;
        self.begin();
        Ok(())
    }

    /// Takes steps, and returns while the GPU is still at work on the last few.
    pub fn step(&mut self, steps: u32) -> Result<()> {
        let gpu = self.gpu.clone();
        let mut in_flight = None;
        for submission in self.submit_steps(steps) {
            if let Some(before) = in_flight.replace(submission) {
                gpu.wait(Some(before))?;
            }
        }
        gpu.check()
    }

    /// Submits a few steps for each item taken, and never waits.
    pub(crate) fn submit_steps(&mut self, steps: u32) -> impl Iterator<Item = wgpu::SubmissionIndex> {
        let gpu = self.gpu.clone();
        (0..steps).step_by(STEPS_PER_SUBMISSION as usize).map(move |first| {
            gpu.submit(|encoder| {
                for _ in first..steps.min(first.saturating_add(STEPS_PER_SUBMISSION)) {
                    Stage::ALL.into_iter().for_each(|stage| self.record(stage, encoder));
                }
            })
        })
    }

    /// A step is each stage once, in order.
    pub(crate) fn record(&mut self, stage: Stage, encoder: &mut wgpu::CommandEncoder) {
        match stage {
            Stage::Sort => self.record_index(encoder),
            Stage::Steer => {
                self.stages.steer.dispatch(&mut encoder.begin_compute_pass(&Default::default()), self.scene.count());
            }
            Stage::Hunt => {
                self.stages.hunt.dispatch(&mut encoder.begin_compute_pass(&Default::default()), 1);
                self.steps = self.steps.saturating_add(1);
                self.is_sorted = false;
                self.had_hunters = self.scene.has_hunters();
            }
        }
    }

    /// Makes the newest state ready to search, if it is not.
    pub(crate) fn record_index(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.stages.sort.record(encoder, self.scene.count());
            self.has_tree = false;
        }
        if self.variant.any_nearest || self.scene.has_hunters() || self.had_hunters {
            self.record_tree(encoder);
        }
    }

    /// Builds the tree over `buffers.sorted`, if that is not done.
    pub(crate) fn record_tree(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if !std::mem::replace(&mut self.has_tree, true) {
            self.stages.tree.record(encoder);
        }
    }

    /// Blocks until the GPU has taken every step asked of it.
    pub fn wait(&self) -> Result<()> {
        self.survey().map(drop)
    }

    /// The bulk of the flock as of the last sort. Waits for the GPU.
    pub(crate) fn survey(&self) -> Result<Survey> {
        self.accept(self.gpu.read(&self.buffers.survey, 1)?[0])
    }

    /// Passes a survey on, unless it reports that the driver left work undone.
    pub(crate) fn accept(&self, survey: Survey) -> Result<Survey> {
        if survey.cut_short == 0 { Ok(survey) } else { Err(cut_short(&self.gpu)) }
    }

    /// The newest motions, unless any search so far was cut short. Waits for the GPU.
    fn exact_motions(&self) -> Result<Vec<Motion>> {
        self.wait()?;
        let motions: Vec<Motion> = self.gpu.read(&self.buffers.flock.motions, self.scene.count())?;
        if motions.iter().any(|motion| motion.tag & CUT_SHORT != 0) {
            return Err(cut_short(&self.gpu));
        }
        Ok(motions)
    }

    /// Unlike `wait`, also checks the last step, which no later sort has reported on.
    pub(crate) fn check_exact(&self) -> Result<()> {
        self.exact_motions().map(drop)
    }

    /// Every boid, in order of id. Waits for the GPU.
    pub fn boids(&self) -> Result<Vec<Animal>> {
        let (gpu, flock, count) = (&self.gpu, &self.buffers.flock, self.scene.count());
        let motions = self.exact_motions()?;
        let places: Vec<Place> = gpu.read(&flock.places, count)?;
        let poses: Vec<Pose> = gpu.read(&flock.poses, count)?;
        let mut boids: Vec<Animal> = (places.iter().zip(&motions).zip(&poses))
            .map(|((place, motion), pose)| Animal::from_boid(place, motion, pose))
            .collect();
        boids.sort_unstable_by_key(|boid| boid.id);
        Ok(boids)
    }

    /// The predators that have entered and not yet left, in order of id. Waits for the GPU.
    pub fn predators(&self) -> Result<Vec<Animal>> {
        let hunt: Hunt = self.gpu.read(&self.buffers.hunt, 1)?[0];
        Ok((0..).zip(&hunt.hunters).filter_map(|(slot, hunter)| Animal::from_hunter(slot, hunter)).collect())
    }
}

fn check(gpu: &Gpu, scene: &Scene) -> Result<()> {
    scene.check()?;
    let (count, most) = (scene.count(), capacity(&gpu.adapter));
    if count > most {
        return Err(Error::Input(format!("{count} boids do not fit on {}; use a count of at most {most}", gpu.name())));
    }
    Ok(())
}

pub(crate) fn cut_short(gpu: &Gpu) -> Error {
    Error::Gpu(format!(
        "{} cut a neighbor search short, so the run would not be exact: this driver ends a shader's loops after \
         65,535 turns. Use a smaller radius or group_distance, a thinner flock, or a newer Mesa",
        gpu.name()
    ))
}
