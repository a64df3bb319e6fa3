//! Steps many small runs at once, each with its own seed and settings. gpu/batch.rs says how they share the GPU.

use super::{InitialState, Simulation, Stage};
use crate::error::Result;
use crate::flock::{Flock, GroundMotions, Layout, Variant};
use crate::gpu::Gpu;
use crate::law::slowdown;
use crate::measure::{Measures, Meter};
use crate::scene::Scene;
use crate::search::{Progress, SMALL_FLOCK, Task, most_work, work};

/// With more, the pheromone of a full batch would not fit in one binding.
const MOST_PHEROMONE_CELLS: u32 = 1 << 14;
const MOST_STEPS_PER_SUBMISSION: u64 = 16;

/// All that decides which buffers a run has and which kernels its steps dispatch. Runs of one kind can share a batch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BatchKind {
    layout: Layout,
    variant: Variant,
    /// It sets the steps at which far sight looks.
    rate: u32,
    needs_fine_sight: bool,
    has_predators: bool,
    has_deaths: bool,
    has_genes: bool,
    has_flow: bool,
    /// The work of one step, if every boid meets every other.
    pub most_work: u64,
}

impl BatchKind {
    /// `None` for a run that is too large for a batch, or has keys in time.
    pub fn of(scene: &Scene) -> Option<Self> {
        let layout = Layout::new(scene);
        let is_small = layout.slots <= SMALL_FLOCK && layout.pheromone_cells.element_product() <= MOST_PHEROMONE_CELLS;
        // A mesh's field, a map or a grid of obstacles is too large to have one for each run.
        (is_small && !Variant::new(scene).has_solid_textures() && scene.keys.is_empty()).then(|| Self {
            layout: layout.in_batch(),
            variant: Variant::new(scene),
            rate: scene.run.rate,
            needs_fine_sight: scene.needs_fine_sight(),
            has_predators: scene.has_predators(),
            has_deaths: scene.has_deaths(),
            has_genes: scene.evolution.enabled,
            has_flow: scene.has_flow(),
            most_work: most_work(layout.in_batch().slots, &scene.world) * u64::from(slowdown(scene)),
        })
    }
}

pub(crate) struct Batch {
    /// All the runs but the last. Only their settings and their clocks are their own work.
    followers: Vec<Simulation>,
    leader: Simulation,
    meter: Meter,
    /// For each run, if they have a flow. The leader's kernel fills them all.
    over_ground: Vec<GroundMotions>,
    /// The most that one step of all the runs can be, and the least.
    most_work: u64,
    least_work: u64,
}

impl Batch {
    /// There must be at least one run, and all must be of this kind.
    pub fn start(gpu: &Gpu, kind: BatchKind, runs: &[(Scene, InitialState)]) -> Result<Self> {
        let (mut members, mut over_ground) = (Vec::new(), Vec::new());
        // The leader comes last, since its first kernels need every run's boids and settings.
        for (gpu, (scene, state)) in gpu.for_batch(runs.len() as u32).zip(runs) {
            let simulation = Simulation::start_from(&gpu, scene, state)?;
            over_ground.extend(simulation.flock().ground_motions(simulation.flock().slots()));
            members.push((Meter::new(&simulation.indexed), simulation));
        }
        let boids = members.iter().map(|(_, simulation)| simulation.scene().count()).sum();
        let (meter, leader) = members.pop().expect("there is a run");
        Ok(Self {
            followers: members.into_iter().map(|(_, simulation)| simulation).collect(),
            leader,
            meter,
            over_ground,
            most_work: kind.most_work * runs.len() as u64,
            least_work: if kind.has_deaths || kind.layout.has_sources { 0 } else { work(boids, 0) },
        })
    }

    fn members(&mut self) -> impl Iterator<Item = &mut Simulation> {
        self.followers.iter_mut().chain([&mut self.leader])
    }

    pub fn flock(&self, run: usize) -> &Flock {
        self.followers.get(run).unwrap_or(&self.leader).flock()
    }

    /// As `Simulation::velocities`, for one run.
    pub fn velocities(&self, run: usize) -> Result<Vec<[f32; 3]>> {
        self.leader.flock().gpu.dispatch(self.over_ground.last().map(|motions| &motions.dispatch));
        self.flock(run).velocities(self.over_ground.get(run))
    }

    /// Steps taken since the warm-up.
    pub fn steps(&self) -> u32 {
        self.leader.steps()
    }

    /// As `Simulation::warm_up_by`.
    pub fn warm_up_by(&mut self, take_steps: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.members().for_each(Simulation::begin_warm_up);
        take_steps(self)?;
        self.members().try_for_each(Simulation::make_step_zero)
    }

    pub fn step(&mut self, steps: u32) -> Result<()> {
        let outcome = self.submit_steps(steps);
        // Even if they were interrupted, some steps were taken.
        let clock = self.leader.flock().clock;
        self.members().for_each(|simulation| simulation.indexed.flock.clock = clock);
        outcome
    }

    /// The leader's scheduler would count the work of one run only, so the steps are submitted here.
    fn submit_steps(&mut self, mut steps: u32) -> Result<()> {
        let gpu = self.leader.flock().gpu.clone();
        while steps > 0 {
            let submitted = steps.min((gpu.budget.tests() / self.most_work).clamp(1, MOST_STEPS_PER_SUBMISSION) as u32);
            let stages = std::iter::repeat_n(Stage::ALL, submitted as usize).flatten();
            let tasks: Vec<Task> = stages.flat_map(|stage| self.leader.stage_tasks(stage)).collect();
            let submission = gpu.dispatch(tasks.iter().map(|task| &task.dispatch));
            gpu.budget.start_timing(&gpu.queue, self.least_work * u64::from(submitted));
            let Simulation { indexed, stepper, .. } = &mut self.leader;
            indexed.scheduler.wait_for_all_but_last(Progress::Submitted(submission), &mut stepper.in_flight)?;
            steps -= submitted;
        }
        gpu.check()
    }

    /// Each run's measures, or why it cannot go on. Waits for the GPU.
    pub fn measure(&mut self) -> Result<Vec<Result<Measures>>> {
        let flock = self.leader.flock();
        let (gpu, bounds) = (flock.gpu.clone(), flock.buffers.bounds.clone());
        let measures = self.meter.measure_batch(&mut self.leader.indexed.search_newest()?)?;
        let found = gpu.request_of_each(&bounds, 1).wait()?.into_iter().zip(measures);
        let checked =
            |(run, (bounds, measures)): (&mut Simulation, _)| run.flock().check_bounds(bounds).map(|()| measures);
        Ok(self.members().zip(found).map(checked).collect())
    }
}
