//! Takes a flock through its steps: many to a submission, or in a dense clump a part of one at a time.

use super::kernels::StepKernels;
use crate::error::Result;
use crate::flock::{Flock, SortedCopy};
use crate::search::{IndexedFlock, NeighborIndex, Progress, SearchRange, Task, TaskQueue};

/// The parts of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    DeathsAndBirths,
    /// Lays a grid over the flock.
    Grid,
    /// Copies the boids into the sorted copy, in the order of the grid's cells.
    Sort,
    /// Builds the tree of boxes, if the step needs it.
    Tree,
    /// Each boid finds its neighbors in the sorted copy, steers, and writes its newest state. Then the
    /// pheromone spreads.
    Steer,
    /// Boids with far sight look at the flock, at some steps only.
    Sight,
    /// Moves any predators, and counts the step. So it runs even in a scene with none.
    Hunt,
}

impl Stage {
    /// In order.
    pub const ALL: [Self; 7] =
        [Self::DeathsAndBirths, Self::Grid, Self::Sort, Self::Tree, Self::Steer, Self::Sight, Self::Hunt];

    /// As `stormo bench` prints it.
    pub fn name(self) -> &'static str {
        match self {
            Self::DeathsAndBirths => "life",
            Self::Grid => "grid",
            Self::Sort => "sort",
            Self::Tree => "tree",
            Self::Steer => "steer",
            Self::Sight => "sight",
            Self::Hunt => "hunt",
        }
    }
}

/// A step that the clock has counted, but that has been only partly submitted.
struct PartialStep {
    queue: TaskQueue,
    /// How many tasks are left when the boids begin to move.
    tasks_from_steer_on: usize,
    /// `LastStep::had_predators` before this step, to put back if it is canceled.
    had_predators: bool,
}

/// What the next step must know of the last.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct LastStep {
    /// Whether any predator was enabled. One that has just been switched off still needs the tree for one more step, in
    /// which it learns that it must leave.
    had_predators: bool,
    /// Whether the next step has no deaths and births: it is the run's first, or it had them and was then canceled.
    pub(super) skips_turnover: bool,
}

pub(super) struct Stepper {
    pub kernels: StepKernels,
    pub last_step: LastStep,
    partial: Option<PartialStep>,
    /// Kept from one call of `step` to the next, or single steps in a loop would queue up without bound.
    pub in_flight: Option<wgpu::SubmissionIndex>,
}

impl Stepper {
    pub fn new(indexed: &IndexedFlock) -> Self {
        let last_step = LastStep { had_predators: indexed.flock.scene.has_predators(), skips_turnover: false };
        Self { kernels: StepKernels::new(indexed), last_step, partial: None, in_flight: None }
    }

    /// Prepares step 0: brings in its predators, and finds the flock's bounds for a first picture.
    pub fn start(&mut self, indexed: &mut IndexedFlock) -> Result<()> {
        self.last_step.skips_turnover = true;
        indexed.flock.sorted_copy = SortedCopy::Stale;
        if indexed.flock.scene.has_predators() {
            indexed.search_newest()?.run([self.kernels.start_predators.clone()])
        } else {
            // No whole sort, since a software driver compiles each kernel when it first runs, which delays the picture.
            indexed.scheduler.run([indexed.index.bounds_task()])
        }
    }

    /// One stage's tasks, which may be none. It updates the flock's clock and flags as if they had run.
    pub fn stage_tasks(&mut self, indexed: &mut IndexedFlock, stage: Stage) -> Vec<Task> {
        indexed.restore_order();
        let IndexedFlock { flock, index, scheduler } = indexed;
        let may_be_crowded = scheduler.workload.may_be_crowded();
        match stage {
            Stage::DeathsAndBirths if self.last_step.skips_turnover => Vec::new(),
            Stage::DeathsAndBirths if self.kernels.deaths_and_births.is_empty() => Vec::new(),
            Stage::DeathsAndBirths => {
                flock.sorted_copy = SortedCopy::Stale;
                self.kernels.deaths_and_births.clone()
            }
            Stage::Grid => index.grid_tasks(flock),
            Stage::Sort => index.sort_tasks(flock, may_be_crowded),
            Stage::Tree if may_be_crowded || self.needs_tree(flock) => index.tree_tasks(),
            Stage::Tree => Vec::new(),
            Stage::Steer => self.kernels.move_boids.clone(),
            Stage::Sight => self.kernels.far_sight.as_ref().map_or_else(Vec::new, |kernels| kernels.tasks(flock)),
            Stage::Hunt => {
                flock.clock.steps = flock.clock.steps.saturating_add(1);
                flock.sorted_copy = SortedCopy::Previous;
                self.last_step = LastStep { had_predators: flock.scene.has_predators(), skips_turnover: false };
                vec![self.kernels.move_predators.clone()]
            }
        }
    }

    fn needs_tree(&self, flock: &Flock) -> bool {
        flock.variant().any_nearest || flock.scene.has_predators() || self.last_step.had_predators
    }

    /// The first half of a step, which leaves the boids where they are.
    fn sorting_tasks(&mut self, indexed: &mut IndexedFlock) -> Vec<Task> {
        let stages = [Stage::DeathsAndBirths, Stage::Grid, Stage::Sort, Stage::Tree];
        stages.map(|stage| self.stage_tasks(indexed, stage)).concat()
    }

    /// The second half.
    fn steer_and_hunt_tasks(&mut self, indexed: &mut IndexedFlock) -> Vec<Task> {
        let mut tasks =
            [Stage::Steer, Stage::Sight, Stage::Hunt].map(|stage| self.stage_tasks(indexed, stage)).concat();
        if let Some(trails) = &indexed.flock.trails {
            tasks.extend(trails.recording(indexed.flock.clock.total_steps()).iter().cloned().map(Task::from));
        }
        tasks
    }

    pub fn step(&mut self, indexed: &mut IndexedFlock, mut steps: u32) -> Result<()> {
        while steps > 0 || self.is_in_mid_step() {
            let progress = self.submit_next(indexed, &mut steps);
            if let Err(error) =
                progress.and_then(|progress| indexed.scheduler.wait_for_all_but_last(progress, &mut self.in_flight))
            {
                self.cancel_step(indexed);
                return Err(error);
            }
        }
        indexed.flock.gpu.check()
    }

    pub fn step_without_waiting(&mut self, indexed: &mut IndexedFlock, mut steps: u32) -> Result<()> {
        while steps > 0 || self.is_in_mid_step() {
            let progress = self.submit_next(indexed, &mut steps).inspect_err(|_| _ = self.cancel_step(indexed))?;
            let is_known_quick = indexed.scheduler.workload.is_known_quick(SearchRange::Neighbors);
            if matches!(progress, Progress::AwaitsProbes) || !is_known_quick {
                break;
            }
        }
        Ok(())
    }

    pub fn is_in_mid_step(&self) -> bool {
        self.partial.is_some()
    }

    pub fn cancel_step(&mut self, indexed: &mut IndexedFlock) -> bool {
        let Some(step) = self.partial.take() else { return false };
        let flock = &mut indexed.flock;
        if step.queue.tasks_left() <= step.tasks_from_steer_on {
            // Some boids may have moved, so all are put back from the sorted copy.
            indexed.index.undo_reorder(flock);
        } else {
            flock.sorted_copy = SortedCopy::Stale;
        }
        flock.clock.steps -= 1;
        self.last_step = LastStep { had_predators: step.had_predators, skips_turnover: true };
        true
    }

    /// Makes one submission, or a few quick ones, and lowers `steps` by the number of steps that it begins.
    fn submit_next(&mut self, indexed: &mut IndexedFlock, steps: &mut u32) -> Result<Progress> {
        indexed.scheduler.poll_probes()?;
        if let Some(step) = self.partial.take() {
            return self.continue_step(indexed, step);
        }
        let whole_steps = indexed.scheduler.steps_per_submission().min(*steps);
        if whole_steps == 0 {
            *steps -= 1;
            let step = self.begin_partial_step(indexed);
            return self.continue_step(indexed, step);
        }
        let mut tasks = Vec::new();
        for _ in 0..whole_steps {
            tasks.extend(self.sorting_tasks(indexed));
            tasks.extend(self.steer_and_hunt_tasks(indexed));
        }
        *steps -= whole_steps;
        Ok(indexed.scheduler.submit_steps(&tasks, whole_steps))
    }

    fn begin_partial_step(&mut self, indexed: &mut IndexedFlock) -> PartialStep {
        let had_predators = self.last_step.had_predators;
        let mut tasks = self.sorting_tasks(indexed);
        if !indexed.scheduler.workload.is_known_quick(SearchRange::Neighbors) {
            // Frames will be drawn while only some boids have moved. Moved boids are written in the sorted order, so
            // the others must be in that order too, or some would be drawn twice and some not at all.
            tasks.extend(NeighborIndex::reorder_tasks(&indexed.flock));
        }
        let moving = self.steer_and_hunt_tasks(indexed);
        PartialStep {
            tasks_from_steer_on: moving.len(),
            queue: TaskQueue::new(tasks.into_iter().chain(moving)),
            had_predators,
        }
    }

    fn continue_step(&mut self, indexed: &mut IndexedFlock, mut step: PartialStep) -> Result<Progress> {
        let mut progress = indexed.scheduler.submit_part(&mut step.queue);
        // Once every boid has moved, the step can no longer be canceled. What is left of it is quick, so it goes now.
        while (1..step.tasks_from_steer_on).contains(&step.queue.tasks_left())
            && matches!(progress, Ok(Progress::Submitted(_)))
        {
            progress = indexed.scheduler.submit_part(&mut step.queue);
        }
        if step.queue.tasks_left() == 0 {
            indexed.scheduler.count_steps(1);
        } else {
            self.partial = Some(step);
        }
        progress
    }
}
