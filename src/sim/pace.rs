//! Hands the GPU its work in parts that are each short, since a driver ends one that takes about two seconds.
//! How the work is split changes no result.

use std::collections::VecDeque;
use std::mem::offset_of;

use indicatif::HumanCount;

use super::load::{Basis, Load, Probes};
use super::params::Params;
use super::{Indexed, Simulation, Stage};
use crate::error::{Error, Result};
use crate::gpu::{CAN_WAIT, Kernel, MOST_THREADS_IN_A_ROW, Reach, Task, WORKGROUP, dispatch_all};

/// All that a boid does beside its tests of others costs about as much as this many.
const OTHER_WORK: u64 = 200;
/// A search that makes more tests is of a dense clump.
const DENSE_TESTS: u32 = 2500;
/// One thread makes this many in well under a second on any GPU.
const MOST_TESTS: u32 = 4_000_000;
/// Where a driver limits a thread's turns of its loops: the tests that are far from that, and that fit if unrolled.
const ROLLED_TESTS: u32 = 6000;
const UNROLLED_TESTS: u32 = 200_000;
/// From one look at the load to the next, unless it is dense.
const STEPS_PER_LOOK: u32 = 16;

#[derive(Default)]
pub(super) struct Pace {
    /// Made when first needed. A small flock is quick however dense.
    probes: Option<Probes>,
    load: Option<Load>,
    steps_unseen: u32,
    /// Whether the user has been told of dense neighbors, and of dense groups.
    has_warned: [bool; 2],
}

impl Pace {
    /// For boids that are not where they were.
    pub fn forget(&mut self) {
        self.load = None;
        self.probes.iter_mut().for_each(|gauge| gauge.asked = None);
    }
}

/// Work that is yet to be submitted.
#[derive(Default)]
pub(super) struct Chore {
    pub tasks: VecDeque<Task>,
    /// Threads of the first task that have been.
    done: u32,
}

impl Chore {
    pub fn new(tasks: impl IntoIterator<Item = Task>) -> Self {
        Self { tasks: tasks.into_iter().collect(), done: 0 }
    }
}

/// What came of an attempt to submit some work.
pub(super) enum Part {
    Submitted(wgpu::SubmissionIndex),
    /// Nothing more can be until the GPU has said what the load is.
    AwaitsLoad,
}

impl Simulation {
    fn basis(&self) -> Basis {
        Basis::new(&self.scene, self.buffers.slots())
    }

    /// The tests of a search that meets every boid, in each copy of a wrapped world.
    fn worst_tests(&self) -> u32 {
        self.buffers.slots() * if self.variant.wrap { 1 << self.scene.world.dimensions } else { 1 }
    }

    fn work(&self, tests: u32) -> u64 {
        u64::from(self.buffers.slots().max(1)) * (u64::from(tests) + OTHER_WORK)
    }

    /// `None` until the GPU has said. A guess is trusted only while it is not of a dense clump.
    fn tests(&self, reach: Reach) -> Option<u32> {
        let (basis, worst) = (self.basis(), self.worst_tests());
        let seen = self.pace.load.map(|load| (load.on(basis).of(reach), load.basis == basis));
        let trusted = seen.filter(|(tests, is_fresh)| *is_fresh || *tests <= DENSE_TESTS).map(|(tests, _)| tests);
        trusted.or((self.work(worst) <= self.gpu.budget.tests() && !self.must_unroll(worst)).then_some(worst))
    }

    /// Whether a search with this many tests for each boid takes long enough to notice.
    fn is_felt(&self, tests: u32) -> bool {
        self.work(tests) > self.gpu.budget.tests() / 8
    }

    /// Work that this many threads of a search surely do, which is far less than `work` in an uneven flock.
    pub(super) fn least_work(&self, reach: Reach, threads: u32) -> u64 {
        if self.is_mortal {
            // Any number of the threads may have no boid.
            return 0;
        }
        let fresh = self.pace.load.filter(|load| load.basis == self.basis());
        u64::from(threads) * (u64::from(fresh.map_or(0, |load| load.least(reach))) + OTHER_WORK)
    }

    fn least_work_of(&self, kernel: &Kernel, threads: u32) -> u64 {
        kernel.reach().filter(|_| kernel.shows_speed()).map_or(0, |reach| self.least_work(reach, threads))
    }

    fn must_unroll(&self, tests: u32) -> bool {
        self.gpu.limits_loops && tests > ROLLED_TESTS
    }

    /// Whether searches of this reach are known to need no waiting, and to be quick for the size of the flock.
    pub(crate) fn is_sparse(&self, reach: Reach) -> bool {
        let is_quick = |tests: u32| self.work(tests) <= self.gpu.budget.tests() && !self.must_unroll(tests);
        self.tests(reach).is_some_and(|tests| tests <= DENSE_TESTS || is_quick(tests))
    }

    /// Why searches of this reach are slow, if a dense clump makes them so.
    pub(crate) fn crowding(&self, reach: Reach) -> Option<String> {
        let tests = self.pace.load?.as_felt(reach);
        if tests <= DENSE_TESTS || !self.is_felt(tests) || self.gpu.budget.is_growing() {
            return None;
        }
        let what = if reach == Reach::Groups { "Measuring" } else { "Each step" };
        let (tests, cure) = (HumanCount(tests.into()), cure(reach));
        Some(format!("{what} is slow, since some boids test {tests} others. It is still exact. For speed, {cure}."))
    }

    fn mention(&mut self, reach: Reach) {
        let has_warned = usize::from(reach == Reach::Groups);
        if let Some(why) = self.crowding(reach).filter(|_| !self.pace.has_warned[has_warned]) {
            self.pace.has_warned[has_warned] = true;
            (self.gpu.watch.warn)(&why);
        }
    }

    /// Takes in the load, if it has come.
    pub(super) fn listen(&mut self) -> Result<()> {
        let answer = self.pace.probes.as_mut().map(|gauge| gauge.answer(&self.gpu)).transpose()?.flatten();
        self.pace.load = answer.or(self.pace.load);
        Ok(())
    }

    /// For a caller that cannot wait: asks for the load if it must, and returns whether it is still to come.
    pub(crate) fn learn_load(&mut self) -> Result<bool> {
        self.listen()?;
        let is_unknown = Reach::ALL.into_iter().any(|reach| self.tests(reach).is_none());
        if is_unknown && !self.is_in_mid_step() {
            if self.indexed == Indexed::None {
                let sort = [Stage::Grid, Stage::Sort].map(|stage| self.stages.tasks(stage)).concat();
                self.run(sort.into_iter().take_while(|(kernel, _)| kernel.reach().is_none()))?;
            }
            self.ask_load();
        }
        Ok(is_unknown)
    }

    pub(crate) fn ask_load(&mut self) {
        let (basis, gpu) = (self.basis(), &self.gpu);
        self.pace.probes.get_or_insert_with(|| Probes::new(gpu)).ask(gpu, &self.buffers, self.variant.wrap, basis);
        self.pace.steps_unseen = 0;
    }

    /// Keeps the load up to date, after some steps.
    pub(super) fn note_steps(&mut self, steps: u32) {
        self.pace.steps_unseen += steps;
        let is_due = self.pace.steps_unseen >= STEPS_PER_LOOK || !self.is_sparse(Reach::Neighbors);
        if is_due && self.is_felt(self.worst_tests()) {
            self.ask_load();
        }
        self.mention(Reach::Neighbors);
    }

    /// How many whole steps one submission may hold.
    pub(super) fn steps_at_once(&self) -> u32 {
        let tests = self.tests(Reach::Neighbors).filter(|tests| !self.must_unroll(*tests));
        tests.map_or(0, |tests| (self.gpu.budget.tests() / self.work(tests)).min(STEPS_PER_LOOK.into()) as u32)
    }

    fn refuse_too_dense(&self, reach: Reach, tests: u32) -> Result<()> {
        let most = if self.gpu.limits_loops { UNROLLED_TESTS } else { MOST_TESTS };
        if tests <= most {
            return Ok(());
        }
        let (name, cure) = (self.gpu.name(), cure(reach));
        Err(Error::limit(format!("some boids would test {tests} others, and on {name} one can test {most}; {cure}")))
    }

    /// Submits the next part of a chore, which must have some left.
    pub(super) fn submit_part(&mut self, chore: &mut Chore) -> Result<Part> {
        let (mut room, mut whole) = (self.gpu.budget.tests(), Vec::new());
        while let Some((kernel, threads)) = chore.tasks.front().filter(|_| chore.done == 0) {
            if let Some(reach) = kernel.reach() {
                let tests = self.tests(reach).filter(|tests| !self.must_unroll(*tests));
                let left =
                    tests.and_then(|tests| room.checked_sub(u64::from(*threads) * (u64::from(tests) + OTHER_WORK)));
                let Some(left) = left else { break };
                room = left;
            }
            whole.extend(chore.tasks.pop_front());
        }
        if !whole.is_empty() {
            let submission = self.gpu.compute(|pass| dispatch_all(pass, &whole));
            let least_work = whole.iter().map(|(kernel, threads)| self.least_work_of(kernel, *threads)).sum();
            if least_work > 0 {
                self.gpu.budget.time(&self.gpu.queue, least_work);
            }
            return Ok(Part::Submitted(submission));
        }
        let reach = chore.tasks[0].0.reach().expect("any other task is submitted whole");
        let Some(tests) = self.tests(reach) else {
            self.ask_load();
            return Ok(Part::AwaitsLoad);
        };
        self.refuse_too_dense(reach, tests)?;
        self.mention(reach);
        Ok(Part::Submitted(self.submit_slice(chore, tests)))
    }

    /// Runs some threads of the chore's first task, which is a search whose threads make up to `tests` each.
    fn submit_slice(&self, chore: &mut Chore, tests: u32) -> wgpu::SubmissionIndex {
        let (kernel, threads) = &chore.tasks[0];
        let kernel = if self.must_unroll(tests) { &kernel.unrolled(&self.gpu) } else { kernel };
        let most = (self.gpu.budget.tests() / (u64::from(tests) + OTHER_WORK)).min(MOST_THREADS_IN_A_ROW.into()) as u32;
        let slice = (most / WORKGROUP * WORKGROUP).max(WORKGROUP).min(threads - chore.done);
        let start_at = |first: u32| self.gpu.write_at(&self.buffers.params, offset_of!(Params, first) / 4, &[first]);
        start_at(chore.done);
        let submission = self.gpu.compute(|pass| kernel.dispatch(pass, slice));
        self.gpu.budget.time(&self.gpu.queue, self.least_work_of(kernel, slice));
        start_at(0);
        chore.done += slice;
        if chore.done == *threads {
            chore.done = 0;
            chore.tasks.pop_front();
        }
        submission
    }

    /// Submits tasks. It waits for the GPU only if some search among them is not known to be sparse.
    pub(crate) fn run(&mut self, tasks: impl IntoIterator<Item = Task>) -> Result<()> {
        self.run_chore(Chore::new(tasks), CAN_WAIT)
    }

    /// If it cannot wait to learn the load of a search, it slices the search as for the worst that the load could be.
    pub(super) fn run_chore(&mut self, mut chore: Chore, can_wait: bool) -> Result<()> {
        let reaches: Vec<Reach> = chore.tasks.iter().filter_map(|(kernel, _)| kernel.reach()).collect();
        let mut in_flight = None;
        while !chore.tasks.is_empty() {
            if can_wait {
                self.listen()?;
            }
            let part = self.submit_part(&mut chore)?;
            if matches!(part, Part::AwaitsLoad) && !can_wait {
                self.submit_slice(&mut chore, self.worst_tests());
            } else if can_wait && !reaches.iter().all(|reach| self.is_sparse(*reach)) {
                self.follow(part, &mut in_flight)?;
            }
        }
        Ok(())
    }

    /// Waits until the GPU has at most this part left to do.
    pub(super) fn follow(&self, part: Part, in_flight: &mut Option<wgpu::SubmissionIndex>) -> Result<()> {
        if (self.gpu.watch.is_interrupted)() {
            return Err(Error::Interrupted);
        }
        match part {
            Part::Submitted(part) => in_flight.replace(part).map_or(Ok(()), |before| self.gpu.wait(Some(before))),
            Part::AwaitsLoad => self.gpu.wait(None),
        }
    }
}

fn cure(reach: Reach) -> &'static str {
    match reach {
        Reach::Groups => "lower measures.group_distance",
        Reach::Cell | Reach::Neighbors => "lower radius and personal_space, or thin the flock",
    }
}
