//! Many runs that are stepped and measured as one.

use super::{Batch, BatchKind, InitialState, Simulation};
use crate::error::{Error, Result};
use crate::flock::{Capacity, Flock, Layout};
use crate::gpu::{Gpu, MOST_MEMBERS};
use crate::measure::Measures;
use crate::scene::Scene;

/// However few boids a run has, its grid and its settings take about as much memory as this many.
const BOIDS_IN_OVERHEAD: u64 = 4096;
/// The runs take turns, so that an interrupt leaves none more than this many steps behind.
const STEPS_IN_A_TURN: u32 = 64;

/// Runs that are stepped together.
enum Group {
    Batch(Box<Batch>),
    Alone(Box<Simulation>),
}

impl Group {
    fn steps(&self) -> u32 {
        self.flock(0).clock.steps
    }

    fn flock(&self, member: usize) -> &Flock {
        match self {
            Self::Batch(batch) => batch.flock(member),
            Self::Alone(simulation) => simulation.flock(),
        }
    }

    fn step(&mut self, steps: u32) -> Result<()> {
        match self {
            Self::Batch(batch) => batch.step(steps),
            Self::Alone(simulation) => simulation.step(steps),
        }
    }

    fn warm_up(&mut self, seconds: f64) -> Result<()> {
        match (self.flock(0).scene.steps_in(seconds), self) {
            (0, _) => Ok(()),
            (steps, Self::Batch(batch)) => batch.warm_up_by(|batch| batch.step(steps)),
            (steps, Self::Alone(simulation)) => simulation.warm_up(steps),
        }
    }

    fn measure(&mut self) -> Result<Vec<Result<Measures>>> {
        match self {
            Self::Batch(batch) => batch.measure(),
            Self::Alone(simulation) => Ok(vec![simulation.measure()]),
        }
    }
}

/// Runs of several scenes, which all take the same steps. They are numbered from 0, in the order of their scenes.
///
/// On a GPU from [`Gpu::for_batches`], runs of up to 1,024 boids share their dispatches, as in `stormo sweep`. A run's
/// results never depend on the others.
pub struct Ensemble {
    /// Each with the numbers of its runs.
    groups: Vec<(Group, Vec<usize>)>,
}

impl Ensemble {
    /// All the runs are in memory at once.
    pub const MAX_RUNS: usize = 10_000;

    /// Starts each scene from its seed, and runs it for `warmup_seconds` with no predator. That state is its step 0.
    pub fn new(gpu: &Gpu, scenes: &[Scene], warmup_seconds: f64) -> Result<Self> {
        check_size(gpu, scenes)?;
        let mut groups = Vec::new();
        for (kind, runs) in grouped(gpu, scenes) {
            gpu.check_interrupt()?;
            let starts: Vec<_> = runs.iter().map(|run| (scenes[*run].clone(), InitialState::Seed)).collect();
            let mut group = match kind {
                Some(kind) => Group::Batch(Batch::start(gpu, kind, &starts)?.into()),
                None => Group::Alone(Simulation::new(gpu, &starts[0].0).map_err(in_run(runs[0]))?.into()),
            };
            group.warm_up(warmup_seconds)?;
            groups.push((group, runs));
        }
        Ok(Self { groups })
    }

    /// The number of runs.
    pub fn runs(&self) -> usize {
        self.groups.iter().map(|(_, runs)| runs.len()).sum()
    }

    /// Steps taken since the warm-up.
    pub fn steps(&self) -> u32 {
        self.groups.iter().map(|(group, _)| group.steps()).max().unwrap_or(0)
    }

    /// Takes steps in every run. Any run that an interrupt has left behind first catches up.
    pub fn step(&mut self, steps: u32) -> Result<()> {
        let last = self.steps().saturating_add(steps);
        loop {
            let next = self.steps().saturating_add(STEPS_IN_A_TURN).min(last);
            for (group, _) in &mut self.groups {
                group.step(next - group.steps())?;
            }
            if next == last {
                return Ok(());
            }
        }
    }

    /// For each run, as [`Simulation::positions`] gives them.
    pub fn positions(&mut self) -> Result<Vec<Vec<[f64; 3]>>> {
        self.of_each_run(|group, members| Ok((0..members).map(|member| group.flock(member).positions()).collect()))
    }

    /// For each run, as [`Simulation::velocities`] gives them.
    pub fn velocities(&mut self) -> Result<Vec<Vec<[f32; 3]>>> {
        self.of_each_run(|group, members| match group {
            Group::Batch(batch) => Ok((0..members).map(|member| batch.velocities(member)).collect()),
            Group::Alone(simulation) => Ok(vec![simulation.velocities()]),
        })
    }

    /// Whether any run [is far from zero](Simulation::is_far_from_zero).
    pub fn is_far_from_zero(&self) -> bool {
        self.flocks().any(|flock| !flock.origin.is_zero())
    }

    /// In no set order.
    pub(crate) fn flocks(&self) -> impl Iterator<Item = &Flock> {
        self.groups.iter().flat_map(|(group, runs)| (0..runs.len()).map(|member| group.flock(member)))
    }

    /// Each run's time and measures.
    pub(crate) fn measure(&mut self) -> Result<Vec<(f64, Measures)>> {
        self.of_each_run(|group, _| {
            // The runs of a batch have one rate.
            let time = group.flock(0).time();
            Ok(group.measure()?.into_iter().map(|measures| Ok((time, measures?))).collect())
        })
    }

    /// `read` is given a group and the number of its runs, and has a result for each.
    fn of_each_run<T>(&mut self, read: impl Fn(&mut Group, usize) -> Result<Vec<Result<T>>>) -> Result<Vec<T>> {
        self.step(0)?;
        let mut results = Vec::new();
        for (group, runs) in &mut self.groups {
            results.extend(runs.iter().copied().zip(read(group, runs.len())?));
        }
        results.sort_by_key(|(run, _)| *run);
        results.into_iter().map(|(run, result)| result.map_err(in_run(run))).collect()
    }
}

fn in_run(run: usize) -> impl Fn(Error) -> Error {
    move |error| error.in_context(&format!("run {run}"))
}

fn check_size(gpu: &Gpu, scenes: &[Scene]) -> Result<()> {
    let cure = "use several in turn, or `stormo sweep`";
    if scenes.is_empty() {
        return Err(Error::option("an ensemble needs at least one run; give it a seed, and each key a value"));
    } else if scenes.len() > Ensemble::MAX_RUNS {
        return Err(Error::limit(format!("an ensemble may have {} runs; {cure}", Ensemble::MAX_RUNS)));
    }
    let mut share_of_memory = 0.0;
    for (run, scene) in scenes.iter().enumerate() {
        Capacity::check(gpu, scene).map_err(in_run(run))?;
        let boids = u64::from(Layout::new(scene).slots) + BOIDS_IN_OVERHEAD;
        share_of_memory += boids as f64 / Capacity::for_scene(gpu, scene).boids_in_all_flocks() as f64;
    }
    if share_of_memory > 1.0 {
        let (runs, name) = (scenes.len(), gpu.name());
        return Err(Error::limit(format!("an ensemble of these {runs} runs does not fit on {name}; {cure}")));
    }
    Ok(())
}

/// The runs that can share each batch, and with no kind, each that must be alone.
fn grouped(gpu: &Gpu, scenes: &[Scene]) -> Vec<(Option<BatchKind>, Vec<usize>)> {
    let mut groups: Vec<(Option<BatchKind>, Vec<usize>)> = Vec::new();
    for (run, scene) in scenes.iter().enumerate() {
        let kind = BatchKind::of(scene).filter(|_| gpu.can_batch());
        // A batch's step is never split, so it must fit in one submission.
        let most = kind.map_or(1, |kind| (gpu.budget.tests() / kind.most_work).min(MOST_MEMBERS.into()));
        match groups.iter_mut().rfind(|(own, _)| *own == kind).filter(|(_, runs)| (runs.len() as u64) < most) {
            Some((_, runs)) => runs.push(run),
            None => groups.push((kind, vec![run])),
        }
    }
    groups
}
