//! The simulation: it starts a flock from a scene, steps it, and edits it. It knows nothing of windows or drawing.

mod batch;
mod change;
mod checkpoint;
mod edit;
mod ensemble;
mod far_sight;
mod ids;
mod kernels;
mod keys;
mod placement;
mod player;
mod resize;
mod sources;
mod start;
mod state;
mod stepper;
#[cfg(test)]
mod tests;

use std::mem::offset_of;
use std::sync::Arc;

pub(crate) use batch::{Batch, BatchKind};
pub(crate) use change::Change;
pub(crate) use checkpoint::{Checkpoint, Header, PendingCheckpoint};
pub use ensemble::Ensemble;
pub(crate) use start::random_velocity;
pub use state::NewState;
pub(crate) use stepper::Stage;

use self::ids::IdRanges;
use self::keys::KeyedScene;
use self::placement::Placement;
use self::stepper::Stepper;
use crate::error::Result;
use crate::flock::{Animal, Capacity, Flock, Layout, Origin, Playback, Pointer, Solids};
use crate::gpu::Gpu;
use crate::measure::{Measures, Meter, PendingMeasures};
use crate::scene::Scene;
use crate::search::{IndexedFlock, Link, SearchRange, Task};
use crate::shaders::flock::run_state::RunState;

/// What a run starts from.
#[derive(Default)]
pub(crate) enum InitialState {
    #[default]
    Seed,
    /// They replace the scene's counts.
    Boids(Vec<Animal>),
    Checkpoint(Box<Checkpoint>),
    /// A track file, which is played in place of a run.
    Tracks(Arc<Playback>),
}

/// A run of a scene. Its state stays on the GPU until asked for.
pub struct Simulation {
    pub(crate) indexed: IndexedFlock,
    stepper: Stepper,
    ids: IdRanges,
    pointer: Pointer,
    keyed: Option<KeyedScene>,
    playback: Option<Arc<Playback>>,
    /// Made when the run is first measured.
    meter: Option<Meter>,
    /// Replaced whenever a renderer that was made for the run no longer suits it.
    pub(crate) drawing_token: Arc<()>,
}

impl Simulation {
    /// Starts a scene from its seed.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let (origin, at_start) = (Origin::of_scene(scene), scene.at(0.0));
        let waiting = sources::waiting_at_start(scene);
        Self::start(gpu, scene, origin, &waiting, |solids| start::random_boids(&at_start, origin, solids))
    }

    /// Starts a scene from the given boids, which replace its counts.
    pub fn with_boids(gpu: &Gpu, scene: &Scene, boids: &[Animal]) -> Result<Self> {
        let (mut scene, mut boids) = (scene.clone(), boids.to_vec());
        start::adopt(&mut scene, &mut boids)?;
        let origin = Origin::of_positions(&scene, boids.iter().map(|boid| boid.precise_position().into()));
        Self::start(gpu, &scene, origin, &[], |_| boids.into_iter().map(|boid| boid.into_local(origin, &scene)))
    }

    pub(crate) fn start_from(gpu: &Gpu, scene: &Scene, state: &InitialState) -> Result<Self> {
        match state {
            InitialState::Seed => Self::new(gpu, scene),
            InitialState::Boids(boids) => Self::with_boids(gpu, scene, boids),
            InitialState::Checkpoint(checkpoint) => Self::resume(gpu, scene, checkpoint),
            InitialState::Tracks(playback) => Self::play(gpu, scene, playback),
        }
    }

    /// Refuses what `new` or `with_boids` would, and allocates nothing on the GPU. Returns the scene as it would be run.
    pub(crate) fn check_start(gpu: &Gpu, scene: &Scene, state: &InitialState) -> Result<Scene> {
        let mut scene = scene.clone();
        if let InitialState::Boids(boids) = state {
            start::adopt(&mut scene, &mut boids.clone())?;
        }
        Capacity::check(gpu, &scene).map(|()| scene)
    }

    /// `waiting` has, for each species, how many more are to come out of its source.
    fn start<B: Iterator<Item = Animal>>(
        gpu: &Gpu,
        scene: &Scene,
        origin: Origin,
        waiting: &[u32],
        boids: impl FnOnce(&Solids) -> B,
    ) -> Result<Self> {
        scene.check()?;
        let (mut flock, mut ids) = (Flock::new(gpu, scene.at(0.0), origin)?, IdRanges::default());
        let mut placement = Placement::new(&flock);
        let boids = boids(&flock.solids).map(|mut boid| {
            placement.place(&mut boid);
            ids.add(boid.id, boid.species);
            boid
        });
        flock.fill(0, boids)?;
        placement.warn(gpu);
        ids.write_next_id(&flock);
        if waiting.iter().any(|count| *count > 0) {
            flock.gpu.write(&flock.buffers.waiting, waiting);
            flock.gpu.dispatch(sources::release_tasks(&flock).iter().map(|task| &task.dispatch));
        }
        let mut simulation = Self::of_flock(flock, ids, KeyedScene::of(scene, 0.0));
        simulation.make_step_zero()?;
        gpu.check().map(|()| simulation)
    }

    fn of_flock(flock: Flock, ids: IdRanges, keyed: Option<KeyedScene>) -> Self {
        let indexed = IndexedFlock::new(flock);
        let (stepper, pointer) = (Stepper::new(&indexed), Pointer::default());
        Self { indexed, stepper, ids, pointer, keyed, playback: None, meter: None, drawing_token: Arc::default() }
    }

    /// Makes the present state step 0, with the predators that are there from the start.
    fn make_step_zero(&mut self) -> Result<()> {
        self.indexed.flock.clock.end_warmup();
        self.follow_keys()?;
        let flock = &mut self.indexed.flock;
        flock.write_settings(self.pointer);
        for counter in [offset_of!(RunState, eaten), offset_of!(RunState, starved), offset_of!(RunState, born)] {
            flock.gpu.write_field(&flock.buffers.run_state, counter, &0_u32);
        }
        kernels::assign_genes(flock);
        self.stepper.start(&mut self.indexed)
    }

    pub(crate) fn flock(&self) -> &Flock {
        &self.indexed.flock
    }

    /// For when the boids have been moved other than by a step.
    fn find_bounds(&mut self) -> Result<()> {
        self.indexed.scheduler.run([self.indexed.index.bounds_task()])
    }

    /// Waits for the GPU.
    pub(crate) fn measure(&mut self) -> Result<Measures> {
        self.request_measures()?.wait()
    }

    pub(crate) fn request_measures(&mut self) -> Result<PendingMeasures> {
        let meter = self.meter.get_or_insert_with(|| Meter::new(&self.indexed));
        meter.measure(&mut self.indexed.search_newest()?)
    }

    /// Whether a run of a scene fits in the GPU's memory, but only once this one has been dropped.
    pub(crate) fn leaves_too_little_memory_for(&self, scene: &Scene) -> bool {
        let (capacity, slots) = (Capacity::for_scene(&self.flock().gpu, scene), Layout::new(scene).slots);
        slots > capacity.drawn_beside(self.flock().slots()) && slots <= capacity.boids()
    }

    /// Lets the run go on when an animal is so far from the others, or from the start, that 32 bits cannot resolve its
    /// steps. That is otherwise an error. Such an animal moves wrongly or not at all, and neighbors stay exact.
    pub fn allow_far_animals(&mut self) {
        self.indexed.flock.refuses_far_animals = false;
    }

    /// Lets the run go on when a loop in one of the scene's own rules does not end. That rule's result is dropped.
    pub(crate) fn allow_endless_loops(&mut self) {
        self.indexed.flock.refuses_endless_loops = false;
    }

    /// A message for each of the scene's own rules that has given a result that was not finite, and so was dropped.
    /// Waits for the GPU.
    pub fn dropped_results(&self) -> Result<Vec<String>> {
        Ok(self.flock().bounds()?.dropped_results(&self.scene().rules))
    }

    /// From now on, keeps what the scene's trails are drawn from. Without this, a picture of the run has none.
    pub fn keep_trails(&mut self) {
        if self.flock().trails.is_none() {
            self.indexed.flock.keep_trails();
        }
    }

    /// The scene being run, with any keys in time that it has.
    pub fn scene(&self) -> &Scene {
        self.keyed.as_ref().map_or(&self.flock().scene, |keyed| &keyed.scene)
    }

    /// The settings that hold at this step: the scene, with the values that its keys give it now.
    pub fn settings(&self) -> &Scene {
        &self.flock().scene
    }

    /// Steps taken since the warm-up.
    pub fn steps(&self) -> u32 {
        self.flock().clock.steps
    }

    /// Seconds simulated since the warm-up.
    pub fn time(&self) -> f64 {
        self.flock().time()
    }

    /// Takes steps. It blocks until all but the last few are done, and the GPU finishes those meanwhile.
    pub fn step(&mut self, mut steps: u32) -> Result<()> {
        if self.playback.is_some() && steps > 0 {
            self.flock().gpu.check_interrupt()?;
            return self.play_to(self.steps().saturating_add(steps));
        }
        self.follow_keys()?;
        loop {
            let alike = self.steps_with_same_settings(steps);
            self.stepper.step(&mut self.indexed, alike)?;
            self.follow_keys()?;
            steps -= alike;
            if steps == 0 {
                return Ok(());
            }
        }
    }

    /// Goes on with an unfinished step and then takes up to `steps` more, without waiting for the GPU. In a dense clump
    /// it submits just one part of a step.
    pub(crate) fn step_without_waiting(&mut self, steps: u32) -> Result<()> {
        let last = self.steps().saturating_add(steps);
        self.follow_keys()?;
        loop {
            let alike = self.steps_with_same_settings(last - self.steps());
            let expected = self.steps() + alike;
            self.stepper.step_without_waiting(&mut self.indexed, alike)?;
            self.follow_keys()?;
            let is_quick = self.indexed.scheduler.workload.is_known_quick(SearchRange::Neighbors);
            if expected == last || self.steps() < expected || self.is_in_mid_step() || !is_quick {
                return Ok(());
            }
        }
    }

    /// Takes steps, and ends when they are done. It also runs in a browser.
    pub(crate) async fn step_async(&mut self, steps: u32) -> Result<()> {
        let last = self.steps().saturating_add(steps);
        while self.steps() < last || self.is_in_mid_step() {
            self.step_without_waiting(last - self.steps())?;
            self.flock().gpu.finished().await?;
        }
        Ok(())
    }

    /// Whether a step has been only partly submitted. The flock can then be drawn, with some boids a step ahead of the
    /// others, but not searched or read back.
    pub(crate) fn is_in_mid_step(&self) -> bool {
        self.stepper.is_in_mid_step()
    }

    /// Undoes a step that has been only partly submitted, except for its deaths and births. Returns whether there was
    /// one.
    pub(crate) fn cancel_step(&mut self) -> bool {
        self.stepper.cancel_step(&mut self.indexed)
    }

    /// Whether a canceled step's deaths and births have happened, so that the flock is not quite at a whole step.
    pub(crate) fn has_canceled_turnover(&self) -> bool {
        self.stepper.last_step.skips_turnover && self.steps() > 0 && self.settings().has_turnover()
    }

    /// For timing: one stage's tasks, which the caller must run. A step is each stage once, in order, and then any
    /// trails.
    pub(crate) fn stage_tasks(&mut self, stage: Stage) -> Vec<Task> {
        self.stepper.stage_tasks(&mut self.indexed, stage)
    }

    /// Takes steps with no predator. The state they reach becomes step 0.
    pub fn warm_up(&mut self, steps: u32) -> Result<()> {
        self.warm_up_by(|simulation| simulation.step(steps))
    }

    /// `warm_up` for a caller that takes the steps itself.
    pub(crate) fn warm_up_by(&mut self, take_steps: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.begin_warm_up();
        take_steps(self)?;
        self.make_step_zero()
    }

    fn begin_warm_up(&mut self) {
        let flock = &mut self.indexed.flock;
        flock.clock.is_warming_up = true;
        flock.write_settings(self.pointer);
        let no_predators = RunState::default().predators;
        flock.gpu.write_field(&flock.buffers.run_state, offset_of!(RunState, predators), &no_predators);
    }

    /// Blocks until the GPU has taken every step asked of it.
    pub fn wait(&self) -> Result<()> {
        self.flock().bounds().map(drop)
    }

    /// The number of boids now, which sources, eating and evolution change. In a run with those, it waits for the GPU.
    pub fn count(&self) -> Result<u32> {
        self.flock().count()
    }

    /// Every boid, in order of id. Waits for the GPU.
    pub fn boids(&self) -> Result<Vec<Animal>> {
        Ok(self.flock().snapshot().animals()?.boids)
    }

    /// The predators that have entered and not yet left, in order of id. Waits for the GPU.
    pub fn predators(&self) -> Result<Vec<Animal>> {
        self.flock().predators()
    }

    /// Every boid's neighbors in the present state, by id and then nearest first. Waits for the GPU.
    pub fn links(&mut self) -> Result<Vec<Link>> {
        pollster::block_on(self.indexed.search_newest()?.links())
    }
}
