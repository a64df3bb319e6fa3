//! Submits work to the GPU in short parts, since a driver resets the GPU when one submission takes about two seconds.
//! A part may be many whole steps, or in a dense clump just some threads of one search. The split changes no result.

use std::mem::offset_of;

use super::index::NeighborIndex;
use super::probes::Probes;
use super::task::{SearchRange, Task, TaskQueue};
use super::workload::Workload;
use crate::error::Result;
use crate::flock::Flock;
use crate::gpu::{CAN_WAIT, Gpu, MOST_THREADS_IN_A_ROW};
use crate::shaders::Buffer;
use crate::shaders::flock::params::Params;
use crate::shaders::gpu::dispatch::WORKGROUP;

/// The probes are asked this often, or after every step while the flock is dense.
const STEPS_BETWEEN_PROBES: u32 = 16;

/// What came of an attempt to submit some work.
pub(crate) enum Progress {
    Submitted(wgpu::SubmissionIndex),
    /// Nothing more can be submitted until the probes have answered.
    AwaitsProbes,
}

pub(crate) struct Scheduler {
    pub workload: Workload,
    gpu: Gpu,
    params: Buffer<Params>,
    probes: Probes,
    steps_since_probes: u32,
    has_warned_of_steps: bool,
    has_warned_of_groups: bool,
}

impl Scheduler {
    pub fn new(flock: &Flock, index: &NeighborIndex) -> Self {
        Self {
            workload: Workload::new(flock, None),
            gpu: flock.gpu.clone(),
            params: flock.buffers.params.clone(),
            probes: Probes::new(flock, index),
            steps_since_probes: 0,
            has_warned_of_steps: false,
            has_warned_of_groups: false,
        }
    }

    /// Takes in a change of the flock's settings. The last measured density then serves as a guess.
    pub fn follow_settings(&mut self, flock: &Flock) {
        self.workload = Workload::new(flock, self.workload.density);
    }

    /// For when the boids have been moved other than by a step.
    pub fn forget_density(&mut self) {
        self.workload.density = None;
        self.probes.cancel();
    }

    /// Takes in the probes' answer, if it has come.
    pub fn poll_probes(&mut self) -> Result<()> {
        if let Some(mut density) = self.probes.answer()? {
            // Crowding comes and goes as the grid is laid anew, so it is forgotten only by degrees.
            density.most.cell = density.most.cell.max(self.workload.density.map_or(0, |last| last.most.cell / 2));
            self.workload.density = Some(density);
        }
        Ok(())
    }

    pub fn ask_probes(&mut self) {
        self.probes.ask(self.workload.settings);
        self.steps_since_probes = 0;
    }

    /// How many whole steps one submission may hold. It is 0 if a step must go in parts.
    pub fn steps_per_submission(&self) -> u32 {
        self.workload.searches_per_submission().min(STEPS_BETWEEN_PROBES.into()) as u32
    }

    /// Submits the tasks of `steps` whole steps, which must be at most `steps_per_submission`.
    pub fn submit_steps(&mut self, tasks: &[Task], steps: u32) -> Progress {
        let submission = self.submit_whole(tasks);
        self.count_steps(steps);
        Progress::Submitted(submission)
    }

    /// Keeps the density up to date. Call it when some steps have been submitted.
    pub fn count_steps(&mut self, steps: u32) {
        self.steps_since_probes += steps;
        let is_due = self.steps_since_probes >= STEPS_BETWEEN_PROBES
            || self.workload.density.is_none()
            || !self.workload.is_known_quick(SearchRange::Neighbors);
        if is_due && self.workload.needs_probes() {
            self.ask_probes();
        }
        self.warn_once_if_slow(SearchRange::Neighbors);
    }

    fn warn_once_if_slow(&mut self, range: SearchRange) {
        let has_warned = match range {
            SearchRange::Groups => &mut self.has_warned_of_groups,
            SearchRange::Nearest | SearchRange::Neighbors => &mut self.has_warned_of_steps,
        };
        if !*has_warned && let Some(why) = self.workload.why_slow(range) {
            *has_warned = true;
            (self.gpu.watch.warn)(&why);
        }
    }

    /// Submits the next part of a queue, which must not be empty.
    pub fn submit_part(&mut self, queue: &mut TaskQueue) -> Result<Progress> {
        let whole = self.take_whole_tasks(queue);
        if !whole.is_empty() {
            return Ok(Progress::Submitted(self.submit_whole(&whole)));
        }
        let range = queue.tasks[0].range.expect("a task that does not search is always taken whole");
        let Some(tests) = self.workload.tests(range) else {
            self.ask_probes();
            return Ok(Progress::AwaitsProbes);
        };
        self.workload.check(range, tests)?;
        self.warn_once_if_slow(range);
        Ok(Progress::Submitted(self.submit_slice(queue, tests)))
    }

    /// Takes tasks from the front of a queue for as long as they fit in the budget together.
    fn take_whole_tasks(&self, queue: &mut TaskQueue) -> Vec<Task> {
        let (mut budget, mut whole) = (self.gpu.budget.tests(), Vec::new());
        while queue.threads_done == 0
            && let Some(task) = queue.tasks.front()
        {
            if let Some(range) = task.range {
                match self
                    .workload
                    .allowed_tests(range)
                    .map(|tests| self.workload.most_work(task.dispatch.threads, tests))
                {
                    Some(work) if work <= budget => budget -= work,
                    _ => break,
                }
            }
            whole.extend(queue.tasks.pop_front());
        }
        whole
    }

    fn submit_whole(&self, tasks: &[Task]) -> wgpu::SubmissionIndex {
        let submission = self.gpu.dispatch(tasks.iter().map(|task| &task.dispatch));
        if tasks.iter().any(|task| task.calibrates_budget) {
            let least_work = tasks.iter().map(|task| self.least_work(task, task.dispatch.threads)).sum();
            self.gpu.budget.start_timing(&self.gpu.queue, least_work);
        }
        submission
    }

    fn least_work(&self, task: &Task, threads: u32) -> u64 {
        match task.range {
            Some(range) if task.calibrates_budget => self.workload.least_work(range, threads),
            _ => 0,
        }
    }

    /// Submits as many threads of the queue's first task as fit in the budget, if each makes up to `tests` tests.
    fn submit_slice(&self, queue: &mut TaskQueue, tests: u32) -> wgpu::SubmissionIndex {
        let task = &queue.tasks[0];
        let threads_left = task.dispatch.threads - queue.threads_done;
        let most =
            (self.gpu.budget.tests() / self.workload.most_work(1, tests)).min(MOST_THREADS_IN_A_ROW.into()) as u32;
        let slice = (most / WORKGROUP * WORKGROUP).max(WORKGROUP).min(threads_left);

        let start_at = |first: u32| self.gpu.write_field(&self.params, offset_of!(Params, first_thread), &first);
        start_at(queue.threads_done);
        let submission = self.gpu.dispatch([&task.dispatch.kernel.clone().on(slice)]);
        self.gpu.budget.start_timing(&self.gpu.queue, self.least_work(task, slice));
        start_at(0);

        queue.threads_done += slice;
        if slice == threads_left {
            queue.threads_done = 0;
            queue.tasks.pop_front();
        }
        submission
    }

    /// Submits all of some tasks. It waits for the GPU only if some search among them is not known to be quick.
    pub fn run(&mut self, tasks: impl IntoIterator<Item = Task>) -> Result<()> {
        let queue = TaskQueue::new(tasks);
        if CAN_WAIT { self.run_waiting(queue) } else { self.run_without_waiting(queue) }
    }

    fn run_waiting(&mut self, mut queue: TaskQueue) -> Result<()> {
        let ranges: Vec<SearchRange> = queue.tasks.iter().filter_map(|task| task.range).collect();
        let mut in_flight = None;
        while queue.tasks_left() > 0 {
            self.poll_probes()?;
            let progress = self.submit_part(&mut queue)?;
            if !ranges.iter().all(|range| self.workload.is_known_quick(*range)) {
                self.wait_for_all_but_last(progress, &mut in_flight)?;
            }
        }
        Ok(())
    }

    /// A browser cannot wait for the probes. So there, a search of unknown density is sliced as if every boid met every
    /// other.
    pub fn run_without_waiting(&mut self, mut queue: TaskQueue) -> Result<()> {
        while queue.tasks_left() > 0 {
            if let Progress::AwaitsProbes = self.submit_part(&mut queue)? {
                self.submit_slice(&mut queue, self.workload.worst_tests);
            }
        }
        Ok(())
    }

    /// Waits until the GPU has at most the last submission left to do, so that an interrupt takes effect soon.
    /// `in_flight` is the submission before it, and is updated.
    pub fn wait_for_all_but_last(
        &self,
        progress: Progress,
        in_flight: &mut Option<wgpu::SubmissionIndex>,
    ) -> Result<()> {
        self.gpu.check_interrupt()?;
        match progress {
            Progress::Submitted(last) => in_flight.replace(last).map_or(Ok(()), |before| self.gpu.wait(Some(before))),
            Progress::AwaitsProbes => self.gpu.wait(None),
        }
    }
}
