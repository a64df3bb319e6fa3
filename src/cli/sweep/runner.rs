//! Takes a sweep's runs: small ones many at a time, and the rest one by one. Each is kept in the journal, in order.

use std::ops::Range;

use super::grid::Grid;
use crate::cli::options::SceneOptions;
use crate::cli::progress::Progress;
use crate::cli::times::Times;
use crate::cli::{interrupt, tell};
use crate::error::Result;
use crate::gpu::{Gpu, MOST_MEMBERS};
use crate::io::{Journal, Schedule};
use crate::measure::Measures;
use crate::scene::Scene;
use crate::sim::{Batch, BatchKind, InitialState, Simulation};

/// The runs that are taken together keep their rows in memory. They have at most this many, unless there is just one.
const MOST_ROWS_HELD: u64 = 1 << 20;
/// A batch's progress is shown this often.
const STEPS_PER_UPDATE: u32 = 64;

/// A run's measures at each written step, or why it stopped.
type Rows = Result<Vec<(u32, Measures)>>;

struct SmallRun {
    number: u64,
    /// Runs for which these are the same share a batch.
    shape: (BatchKind, Schedule),
    start: (Scene, InitialState),
}

pub(super) struct Runner<'a> {
    pub gpu: &'a Gpu,
    pub grid: &'a Grid,
    pub times: &'a Times,
    pub options: &'a SceneOptions,
    /// Those of this shard.
    pub runs: Range<u64>,
}

impl Runner<'_> {
    pub fn finish(&self, journal: &mut Journal) -> Result<()> {
        let left = |journal: &Journal| self.runs.start + journal.finished_runs..self.runs.end;
        if journal.finished_runs > 0 {
            tell(&format!("resuming after run {} of {}", journal.finished_runs, self.runs.end - self.runs.start));
        }
        let steps = left(journal).map(|run| Ok(u64::from(self.times.schedule(&self.grid.scene(run)?).all_steps())));
        let progress = Progress::of(steps.sum::<Result<u64>>()?, "", "steps");
        while let Some(next) = left(journal).next() {
            interrupt::check()?;
            let small = self.first_small_runs(left(journal))?;
            if small.is_empty() {
                self.announce(next, &progress);
                self.take_alone(next, &progress, journal).map_err(|error| self.grid.name_run_in_error(next, error))?;
                continue;
            }
            for (run, rows) in self.take_in_batches(small, &progress)? {
                let rows = rows.map_err(|error| self.grid.name_run_in_error(run, error))?;
                rows.into_iter().try_for_each(|(step, measures)| journal.add_row(step, measures))?;
                journal.end_run()?;
            }
        }
        Ok(())
    }

    fn announce(&self, run: u64, progress: &Progress) {
        let name = format!("run {} of {}", run - self.runs.start + 1, self.runs.end - self.runs.start);
        progress.announce(&name, &self.grid.describe(run));
    }

    fn take_alone(&self, run: u64, progress: &Progress, journal: &mut Journal) -> Result<()> {
        let scene = &self.grid.scene(run)?;
        let mut simulation = Simulation::start_from(self.gpu, scene, &self.options.initial_state(scene)?)?;
        let schedule = self.times.schedule(scene);
        progress.warm_up(&mut simulation, schedule.warmup)?;
        for step in schedule.written_steps() {
            let steps = step - simulation.steps();
            progress.step(&mut simulation, steps)?;
            journal.add_row(step, simulation.measure()?)?;
        }
        journal.end_run()
    }

    /// As many from the start of a range as are small and fit in one submission together. A kill loses all of them, so
    /// a slow adapter takes few at a time. Even one alone is a batch, so that its rows never depend on the others.
    fn first_small_runs(&self, runs: Range<u64>) -> Result<Vec<SmallRun>> {
        let (mut small, mut work, mut rows) = (Vec::new(), 0, 0);
        for number in runs.take(if self.gpu.can_batch() { MOST_MEMBERS as usize } else { 0 }) {
            let scene = self.grid.scene(number)?;
            let (schedule, state) = (self.times.schedule(&scene), self.options.initial_state(&scene)?);
            let Some(kind) = BatchKind::of(&Simulation::check_start(self.gpu, &scene, &state)?) else { break };
            let own_rows = u64::from(schedule.last_frame()) + 1;
            (work, rows) = (work + kind.most_work, rows + own_rows);
            if !small.is_empty() && (work > self.gpu.budget.tests() || rows > MOST_ROWS_HELD) {
                break;
            }
            small.push(SmallRun { number, shape: (kind, schedule), start: (scene, state) });
        }
        Ok(small)
    }

    /// Each run's number and rows, in order.
    fn take_in_batches(&self, mut runs: Vec<SmallRun>, progress: &Progress) -> Result<Vec<(u64, Rows)>> {
        let mut finished = Vec::new();
        while let Some(shape) = runs.first().map(|run| run.shape) {
            let (numbers, starts): (Vec<u64>, Vec<_>) =
                runs.extract_if(.., |run| run.shape == shape).map(|run| (run.number, run.start)).unzip();
            numbers.iter().for_each(|run| self.announce(*run, progress));
            finished.extend(numbers.iter().copied().zip(self.take_batch(&starts, shape, progress)?));
        }
        finished.sort_by_key(|(number, _)| *number);
        Ok(finished)
    }

    fn take_batch(
        &self,
        runs: &[(Scene, InitialState)],
        (kind, schedule): (BatchKind, Schedule),
        progress: &Progress,
    ) -> Result<Vec<Rows>> {
        let mut batch = Batch::start(self.gpu, kind, runs)?;
        let take_steps = |batch: &mut Batch, steps: u32| {
            (0..steps).step_by(STEPS_PER_UPDATE as usize).try_for_each(|first| {
                let steps = STEPS_PER_UPDATE.min(steps - first);
                batch.step(steps).map(|()| progress.count(steps * runs.len() as u32))
            })
        };
        if schedule.warmup > 0 {
            batch.warm_up_by(|batch| take_steps(batch, schedule.warmup))?;
        }
        let mut all_rows: Vec<Rows> = runs.iter().map(|_| Ok(Vec::new())).collect();
        for step in schedule.written_steps() {
            let steps = step - batch.steps();
            take_steps(&mut batch, steps)?;
            for (rows, measures) in all_rows.iter_mut().zip(batch.measure()?) {
                match (rows.as_mut(), measures) {
                    (Ok(rows), Ok(measures)) => rows.push((step, measures)),
                    (Ok(_), Err(error)) => *rows = Err(error),
                    (Err(_), _) => {}
                }
            }
        }
        Ok(all_rows)
    }
}
