//! The simulation: fixed steps on the GPU, with no knowledge of windows or drawing.

mod buffers;
mod capacity;
mod census;
mod edit;
mod extras;
mod flock;
mod flow;
mod ground;
mod history;
mod links;
mod load;
mod origin;
mod pace;
mod params;
mod population;
mod recast;
mod roll;
mod scent;
mod snapshot;
mod sort;
mod stages;
mod start;
mod state;
mod step;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use capacity::Capacity;
pub(crate) use census::Census;
pub(crate) use history::MOST_FOLLOWED;
pub use links::Link;
pub(crate) use origin::{Origin, bounds};
pub(crate) use params::{ATTRACTS, Pointer, SCARES};
pub(crate) use scent::ScentGrid;
pub(crate) use snapshot::{Animals, Snapshot};
pub(crate) use sort::{PendingSurvey, Survey};
pub(crate) use stages::Stage;
pub(crate) use start::{MAX_COORDINATE, MAX_VELOCITY, random_velocity};
pub use state::{Animal, Heritage};

use self::buffers::{Buffers, Layout};
use self::history::History;
use self::pace::Pace;
use self::params::Params;
use self::roll::Roll;
use self::stages::{Stages, Variant};
use self::state::{CUT_SHORT, Hunt, Motion};
use self::step::Unfinished;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::Scene;

/// The state that `Buffers::sorted` holds.
#[derive(Clone, Copy, PartialEq)]
enum Indexed {
    None,
    /// `is_aligned` once `Buffers::flock` is in its order too.
    Newest {
        is_aligned: bool,
    },
    BeforeLastStep,
}

/// A run of a scene. Its state stays on the GPU until asked for.
pub struct Simulation {
    gpu: Gpu,
    scene: Scene,
    pub(crate) origin: Origin,
    stops_when_too_far: bool,
    pub(crate) buffers: Buffers,
    pub(crate) variant: Variant,
    /// Only for a run that is drawn with trails.
    pub(crate) history: Option<History>,
    stages: Stages,
    pace: Pace,
    unfinished: Option<Unfinished>,
    roll: Roll,
    pointer: Pointer,
    /// Seconds that the steps so far took beyond what they would at the present rate.
    time_shift: f64,
    warmup_steps: u32,
    steps: u32,
    indexed: Indexed,
    has_tree: bool,
    /// Whether any were enabled at the last step. One that is switched off hunts for one step more.
    had_hunters: bool,
    /// Whether boids may ever have died or been born, so that the scene's counts and `roll` do not tell who is here.
    is_mortal: bool,
}

impl Simulation {
    /// Starts a scene from its seed.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let origin = Origin::of(scene, None);
        Self::start(gpu, scene.clone(), origin, start::random_boids(scene, origin))
    }

    /// Starts a scene from the given boids, which replace its counts.
    pub fn with_boids(gpu: &Gpu, scene: &Scene, boids: &[Animal]) -> Result<Self> {
        let (mut scene, mut boids) = (scene.clone(), boids.to_vec());
        start::adopt(&mut scene, &mut boids)?;
        let origin = Origin::of(&scene, Some(&boids));
        Self::start(gpu, scene.clone(), origin, boids.into_iter().map(|boid| boid.into_local(origin, &scene)))
    }

    pub(crate) fn from_either(gpu: &Gpu, scene: &Scene, boids: Option<&[Animal]>) -> Result<Self> {
        boids.map_or_else(|| Self::new(gpu, scene), |boids| Self::with_boids(gpu, scene, boids))
    }

    /// Refuses what `from_either` would, and allocates nothing on the GPU.
    pub(crate) fn check_start(gpu: &Gpu, mut scene: Scene, boids: Option<Vec<Animal>>) -> Result<()> {
        boids.map_or(Ok(()), |mut boids| start::adopt(&mut scene, &mut boids))?;
        check(gpu, &scene)
    }

    fn start(gpu: &Gpu, scene: Scene, origin: Origin, boids: impl Iterator<Item = Animal>) -> Result<Self> {
        check(gpu, &scene)?;
        let buffers = Buffers::new(gpu, Layout::new(&scene));
        gpu.check()?;
        let mut roll = Roll::default();
        buffers.flock.upload(gpu, 0, boids.inspect(|boid| roll.enter(boid)))?;
        let variant = Variant::new(&scene);
        let stages = Stages::new(gpu, &buffers, variant);
        let mut simulation = Self {
            gpu: gpu.clone(),
            had_hunters: scene.has_hunters(),
            is_mortal: variant.mortal,
            scene,
            origin,
            stops_when_too_far: true,
            buffers,
            variant,
            history: None,
            stages,
            pace: Pace::default(),
            unfinished: None,
            roll,
            pointer: Pointer::default(),
            time_shift: 0.0,
            warmup_steps: 0,
            steps: 0,
            indexed: Indexed::None,
            has_tree: false,
        };
        simulation.enroll(simulation.scene.count());
        simulation.begin()?;
        gpu.check().map(|()| simulation)
    }

    /// Puts other boids of the first species in place of all, to be measured. They must fit where the first ones did.
    pub(crate) fn restock(&mut self, boids: impl ExactSizeIterator<Item = Animal>) -> Result<()> {
        self.scene.species[0].count = boids.len() as u32;
        self.buffers.flock.upload(&self.gpu, 0, boids)?;
        self.enroll(self.scene.count());
        self.pace.forget();
        self.indexed = Indexed::None;
        Ok(())
    }

    /// Makes the present state step 0, with the predators that are there from the start.
    fn begin(&mut self) -> Result<()> {
        self.warmup_steps = self.warmup_steps.saturating_add(std::mem::take(&mut self.steps));
        self.write_params(self.warmup_steps);
        self.gpu.write_at(&self.buffers.hunt, std::mem::offset_of!(Hunt, eaten) / 4, &[0_u32; 3]);
        self.endow();
        self.indexed = Indexed::None;
        if self.scene.has_hunters() {
            self.index()?;
            self.run([(self.stages.start_hunt.clone(), 1)])
        } else {
            // A first picture needs only this, and a software driver compiles a kernel when it is first run.
            self.run([(self.stages.survey().clone(), 1)])
        }
    }

    fn write_params(&self, warmup_steps: u32) {
        self.gpu.write(
            &self.buffers.params,
            Params::new(&self.scene, self.origin, warmup_steps, self.time_shift, self.pointer).settings(),
        );
    }

    /// Whether there is room for a run of a scene only once this one has gone.
    pub(crate) fn crowds_out(&self, scene: &Scene) -> bool {
        let capacity = capacity(&self.gpu, scene);
        (capacity.drawn_beside(self.buffers.slots()) + 1..=capacity.boids()).contains(&Layout::new(scene).slots)
    }

    /// Lets the run go on when an animal is so far from the others, or from the start, that 32 bits cannot resolve its
    /// steps. That is otherwise an error. Such an animal moves wrongly or not at all, and neighbors stay exact.
    pub fn allow_far_animals(&mut self) {
        self.stops_when_too_far = false;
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
        f64::from(self.steps) / f64::from(self.scene.run.rate) + self.time_shift
    }

    /// Seconds simulated in all.
    pub(crate) fn age(&self) -> f64 {
        self.time() + f64::from(self.warmup_steps) / f64::from(self.scene.run.rate)
    }

    /// Steps taken in all, as the GPU counts them.
    pub(crate) fn all_steps(&self) -> u32 {
        self.warmup_steps.wrapping_add(self.steps)
    }

    /// Whether `buffers.sorted` still holds the state before the last step.
    pub(crate) fn has_earlier(&self) -> bool {
        self.indexed == Indexed::BeforeLastStep
    }

    /// From now on, and afresh, keeps what the scene's trails are drawn from.
    pub(crate) fn keep_history(&mut self) {
        self.history = (self.scene.look.trails > 0.0).then(|| History::new(&self.gpu, &self.buffers, &self.scene));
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
        self.begin()
    }

    /// Blocks until the GPU has taken every step asked of it.
    pub fn wait(&self) -> Result<()> {
        self.survey().map(drop)
    }

    /// The bulk of the flock as of the last sort. Waits for the GPU.
    pub(crate) fn survey(&self) -> Result<Survey> {
        pollster::block_on(self.survey_async())
    }

    /// `survey` for what also runs in a browser.
    pub(crate) async fn survey_async(&self) -> Result<Survey> {
        let survey = self.request_survey();
        self.gpu.finished().await?;
        survey.wait()
    }

    /// Unlike `wait`, also checks the last step, which no later sort has reported on.
    pub(crate) fn check_exact(&self) -> Result<()> {
        self.wait()?;
        let motions: Vec<Motion> = self.gpu.read(&self.buffers.flock.motions, self.count()?)?;
        if motions.iter().any(|motion| motion.tag & CUT_SHORT != 0) { Err(cut_short(&self.gpu)) } else { Ok(()) }
    }

    /// Every boid, in order of id. Waits for the GPU.
    pub fn boids(&self) -> Result<Vec<Animal>> {
        Ok(self.snapshot().animals()?.boids)
    }

    /// The predators that have entered and not yet left, in order of id. Waits for the GPU.
    pub fn predators(&self) -> Result<Vec<Animal>> {
        let over_ground = self.request_ground_motions(0).map_or(Ok(Vec::new()), |[_, hunters]| hunters.wait())?;
        Ok(self.ledger()?.predators(self.origin, &over_ground))
    }
}

fn capacity(gpu: &Gpu, scene: &Scene) -> Capacity {
    Capacity::of(gpu.room()).with_extra_bytes(Layout::extra_bytes_per_boid(scene))
}

fn check(gpu: &Gpu, scene: &Scene) -> Result<()> {
    scene.check()?;
    let (count, capacity) = (Layout::new(scene).slots, capacity(gpu, scene));
    if count > capacity.boids() {
        let name = gpu.name();
        return Err(Error::limit(format!(
            "{count} boids do not fit on {name}; use a smaller count: it holds {capacity}"
        )));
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
