//! Takes steps: many to a submission, or where one is long, in parts.

use super::pace::{Chore, Part};
use super::{Indexed, Simulation, Stage, extras};
use crate::error::Result;
use crate::gpu::shaders::Shader;
use crate::gpu::{Kernel, Reach, Task, dispatch_all};

/// A step that has been counted, of which only some has been submitted.
pub(super) struct Unfinished {
    chore: Chore,
    /// Its tasks from steering on.
    moving_tasks: usize,
    had_hunters: bool,
}

impl Simulation {
    /// Takes steps, and returns while the GPU is still at work on the last few.
    pub fn step(&mut self, mut steps: u32) -> Result<()> {
        let mut in_flight = None;
        while steps > 0 || self.is_in_mid_step() {
            let followed = self.submit_next(&mut steps).and_then(|part| self.follow(part, &mut in_flight));
            followed.inspect_err(|_| _ = self.give_up_step())?;
        }
        self.gpu.check()
    }

    /// Goes on with an unfinished step, and then takes up to `steps`, with no waiting. Of a dense clump's step it submits
    /// just one part.
    pub(crate) fn step_without_waiting(&mut self, mut steps: u32) -> Result<()> {
        while steps > 0 || self.is_in_mid_step() {
            let part = self.submit_next(&mut steps).inspect_err(|_| _ = self.give_up_step())?;
            if matches!(part, Part::AwaitsLoad) || !self.is_sparse(Reach::Neighbors) {
                break;
            }
        }
        Ok(())
    }

    /// Takes steps, and ends when they are done. It also runs in a browser.
    pub(crate) async fn step_async(&mut self, steps: u32) -> Result<()> {
        let last = self.steps.saturating_add(steps);
        while self.steps < last || self.is_in_mid_step() {
            self.step_without_waiting(last - self.steps)?;
            self.gpu.finished().await?;
        }
        Ok(())
    }

    /// If so, the flock can be drawn as it is, with some boids a step ahead, and not searched or read.
    pub(crate) fn is_in_mid_step(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Goes back to before an unfinished step, but for its deaths and births. Returns whether there was one.
    pub(crate) fn give_up_step(&mut self) -> bool {
        let Some(Unfinished { chore, moving_tasks, had_hunters }) = self.unfinished.take() else { return false };
        self.indexed = Indexed::None;
        if chore.tasks.len() <= moving_tasks {
            self.gpu.compute(|pass| dispatch_all(pass, &self.alignment()));
            // A second sort would sample other boids, and so change the run.
            self.indexed = Indexed::Newest { is_aligned: true };
        }
        (self.steps, self.had_hunters) = (self.steps - 1, had_hunters);
        true
    }

    /// Lowers `steps` by those that it begins.
    fn submit_next(&mut self, steps: &mut u32) -> Result<Part> {
        self.listen()?;
        let whole = self.steps_at_once().min(*steps);
        if whole > 0 && !self.is_in_mid_step() {
            let submission = self.gpu.clone().compute(|pass| {
                for _ in 0..whole {
                    Stage::ALL.into_iter().for_each(|stage| dispatch_all(pass, self.take_tasks(stage)));
                    dispatch_all(pass, self.history_tasks());
                }
            });
            let least_work = u64::from(whole) * self.least_work(Reach::Neighbors, self.buffers.slots());
            self.gpu.budget.time(&self.gpu.queue, least_work);
            *steps -= whole;
            self.note_steps(whole);
            return Ok(Part::Submitted(submission));
        }
        let mut step = self.unfinished.take().unwrap_or_else(|| {
            *steps -= 1;
            self.begin_step()
        });
        let mut part = self.submit_part(&mut step.chore);
        // Once all have steered there is no way back, and what is left is quick.
        while step.chore.tasks.len() < step.moving_tasks
            && !step.chore.tasks.is_empty()
            && matches!(part, Ok(Part::Submitted(_)))
        {
            part = self.submit_part(&mut step.chore);
        }
        if step.chore.tasks.is_empty() {
            self.note_steps(1)
        } else {
            self.unfinished = Some(step)
        }
        part
    }

    fn begin_step(&mut self) -> Unfinished {
        let (had_hunters, is_drawn_meanwhile) = (self.had_hunters, !self.is_sparse(Reach::Neighbors));
        let mut tasks = self.take_all(&[Stage::Life, Stage::Grid, Stage::Sort, Stage::Tree]);
        if is_drawn_meanwhile {
            tasks.extend(self.alignment());
        }
        let mut moving = self.take_all(&[Stage::Steer, Stage::Hunt]);
        moving.extend_from_slice(self.history_tasks());
        Unfinished { moving_tasks: moving.len(), chore: Chore::new(tasks.into_iter().chain(moving)), had_hunters }
    }

    fn history_tasks(&self) -> &[Task] {
        let due = self.history.as_ref().filter(|history| self.all_steps().is_multiple_of(history.steps));
        due.map_or(&[], |history| &history.tasks)
    }

    fn take_all(&mut self, stages: &[Stage]) -> Vec<Task> {
        stages.iter().flat_map(|stage| self.take_tasks(*stage).to_vec()).collect()
    }

    /// What a stage has left to do, which the caller must dispatch. A step is each stage once, in order.
    pub(crate) fn take_tasks(&mut self, stage: Stage) -> &[Task] {
        let is_sorted = matches!(self.indexed, Indexed::Newest { .. });
        let is_due = match stage {
            // Not at the first step, whose sort a picture may already have made its own.
            Stage::Life if self.variant.mortal && self.steps > 0 => {
                self.indexed = Indexed::None;
                true
            }
            Stage::Life => false,
            Stage::Sort if !is_sorted => {
                (self.indexed, self.has_tree) = (Indexed::Newest { is_aligned: false }, false);
                true
            }
            Stage::Grid | Stage::Sort => !is_sorted,
            Stage::Tree => {
                let is_needed = self.variant.any_nearest || self.scene.has_hunters() || self.had_hunters;
                is_needed && !std::mem::replace(&mut self.has_tree, true)
            }
            Stage::Steer => true,
            Stage::Hunt => {
                self.steps = self.steps.saturating_add(1);
                self.indexed = Indexed::BeforeLastStep;
                self.had_hunters = self.scene.has_hunters();
                true
            }
        };
        if is_due { self.stages.tasks(stage) } else { &[] }
    }

    /// Makes the newest state ready to search, if it is not.
    pub(crate) fn index(&mut self) -> Result<()> {
        let tasks = self.take_all(&[Stage::Grid, Stage::Sort, Stage::Tree]);
        self.run(tasks).inspect_err(|_| self.indexed = Indexed::None)
    }

    /// Makes sure that a search can be made of the state that is drawn from, and names boids by the picture's indices.
    pub(crate) fn index_for_picture(&mut self) -> Result<()> {
        if self.indexed == Indexed::None {
            self.index()?;
        }
        if self.indexed == (Indexed::Newest { is_aligned: false }) {
            self.run(self.alignment())?;
            self.indexed = Indexed::Newest { is_aligned: true };
        }
        if self.variant.any_nearest { self.build_tree() } else { Ok(()) }
    }

    /// Makes the sorted state the newest.
    fn alignment(&self) -> Vec<Task> {
        let bound = [&self.buffers.flock.bindings()[..], &[(0, &self.buffers.params)]].concat();
        let kernel = Kernel::with(&self.gpu, Shader::Align.entry("main"), &bound, &self.buffers.sorted.reading());
        [vec![(kernel, self.buffers.slots())], extras::keep(&self.gpu, &self.buffers, |extra| &extra.sorted)].concat()
    }

    /// Over `buffers.sorted`, if that is not done, though no step needs it.
    pub(crate) fn build_tree(&mut self) -> Result<()> {
        let is_built = std::mem::replace(&mut self.has_tree, true);
        if is_built { Ok(()) } else { self.run(self.stages.tasks(Stage::Tree).to_vec()) }
    }
}
