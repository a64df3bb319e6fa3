//! Estimates how much work a flock's searches are. Work is counted in tests: one boid checking one other.

use indicatif::HumanCount;

use super::probes::{Density, SearchSettings};
use super::sort::SMALL_FLOCK;
use super::task::SearchRange;
use crate::error::{Error, Result};
use crate::flock::Flock;
use crate::gpu::Gpu;
use crate::law::slowdown;
use crate::scene::World;
use crate::shaders::search::probe::Tests;
use crate::shaders::search::tree::LONG_RUN;

/// All that a boid does in a step beside its tests costs about as much as this many.
const OTHER_WORK: u64 = 200;
/// A flock in which some boid makes more tests than this counts as a dense clump.
const DENSE_TESTS: u32 = 2500;
/// One thread makes this many tests in well under a second on any GPU.
const MOST_TESTS: u32 = 4_000_000;

pub(crate) struct Workload {
    gpu: Gpu,
    slots: u32,
    has_turnover: bool,
    /// At most how many times as long the scene's own rules make a step.
    slowdown: u32,
    /// The tests of a boid that meets every other, in each image of a wrapped world.
    pub(super) worst_tests: u32,
    pub(super) settings: SearchSettings,
    /// `None` until the probes have answered.
    pub(super) density: Option<Density>,
}

/// The work of this many threads, if each makes this many tests.
pub(crate) fn work(threads: u32, tests: u32) -> u64 {
    u64::from(threads) * (u64::from(tests) + OTHER_WORK)
}

fn worst_tests(slots: u32, world: &World) -> u32 {
    slots * if world.wraps() { 1 << world.dimensions } else { 1 }
}

/// The work of a search in which every boid meets every other.
pub(crate) fn most_work(slots: u32, world: &World) -> u64 {
    work(slots, worst_tests(slots, world))
}

/// The tests that a sampled boid makes at its own species' radius. `Workload::tests` uses the widest radius instead.
fn own_tests(tests: Tests, range: SearchRange) -> u32 {
    if range == SearchRange::Groups { tests.groups } else { tests.own_neighbors }
}

impl Workload {
    pub(super) fn new(flock: &Flock, density: Option<Density>) -> Self {
        Self {
            gpu: flock.gpu.clone(),
            slots: flock.slots(),
            has_turnover: flock.has_turnover,
            slowdown: slowdown(&flock.scene),
            worst_tests: worst_tests(flock.slots(), &flock.scene.world),
            settings: SearchSettings::of(flock),
            density,
        }
    }

    /// The most tests that any one boid is expected to make. `None` if the probes must be asked first.
    pub(super) fn tests(&self, range: SearchRange) -> Option<u32> {
        if range == SearchRange::Nearest {
            return Some(0);
        }
        if let Some(density) = self.density {
            let tests = self.scaled(density, range);
            // After a change of settings it is only a guess, which is not good enough for a dense clump.
            if density.settings == self.settings || tests <= DENSE_TESTS {
                return Some(tests);
            }
        }
        self.fits_one_submission(range, self.worst_tests).then_some(self.worst_tests)
    }

    /// The measured tests, raised for any growth since then in the radius or the number of boids.
    fn scaled(&self, Density { most, settings: old, .. }: Density, range: SearchRange) -> u32 {
        let growth = |old: f32, new: f32| if new > old { new / old } else { 1.0 };
        let new = self.settings;
        let (tests, widening) = if range == SearchRange::Groups {
            (most.groups, growth(old.radii.groups, new.radii.groups))
        } else {
            (most.neighbors, growth(old.radii.neighbors, new.radii.neighbors))
        };
        (f64::from(tests.max(1)) * f64::from(widening.powi(3) * growth(old.boids, new.boids))) as u32
    }

    /// Whether some cell may hold so many boids that the sort should merge, and that searches by radius need the tree.
    pub fn may_be_crowded(&self) -> bool {
        let is_known_sparse = self
            .density
            .is_some_and(|density| density.most.cell <= LONG_RUN && density.settings.boids >= self.settings.boids);
        self.slots > SMALL_FLOCK && !is_known_sparse
    }

    /// Whether the probes' answer can change how the flock is stepped. A small flock is quick however dense it is.
    pub(super) fn needs_probes(&self) -> bool {
        self.slots > SMALL_FLOCK || self.is_noticeable(self.worst_tests)
    }

    /// `work`, with the most that the scene's own rules can add.
    pub(super) fn most_work(&self, threads: u32, tests: u32) -> u64 {
        work(threads, tests).saturating_mul(self.slowdown.into())
    }

    fn whole_flock(&self, tests: u32) -> u64 {
        self.most_work(self.slots.max(1), tests)
    }

    /// That one thread can make.
    fn most_tests(&self, range: SearchRange) -> u32 {
        // Joining groups has loops of its own within each test.
        let turns_per_test = if range == SearchRange::Groups { 6 } else { 3 };
        self.gpu
            .faults
            .most_loop_turns()
            .map_or(MOST_TESTS, |turns| turns / turns_per_test)
            .min(MOST_TESTS / self.slowdown)
    }

    /// `tests`, but also `None` for a search that must be refused.
    pub(super) fn allowed_tests(&self, range: SearchRange) -> Option<u32> {
        self.tests(range).filter(|tests| *tests <= self.most_tests(range))
    }

    fn fits_one_submission(&self, range: SearchRange, tests: u32) -> bool {
        self.whole_flock(tests) <= self.gpu.budget.tests() && tests <= self.most_tests(range)
    }

    /// Whether a search with this many tests for each boid takes long enough to notice.
    fn is_noticeable(&self, tests: u32) -> bool {
        self.whole_flock(tests) > self.gpu.budget.tests() / 8
    }

    /// Whether searches of this range are known to be quick for the size of the flock.
    pub fn is_known_quick(&self, range: SearchRange) -> bool {
        self.tests(range).is_some_and(|tests| tests <= DENSE_TESTS || self.fits_one_submission(range, tests))
    }

    /// How many searches for every boid's neighbors fit in one submission. It is 0 if that is not known.
    pub(super) fn searches_per_submission(&self) -> u64 {
        self.allowed_tests(SearchRange::Neighbors).map_or(0, |tests| self.gpu.budget.tests() / self.whole_flock(tests))
    }

    /// A lower bound on the work that this many threads do. The budget grows by it, and so never grows too far.
    pub(super) fn least_work(&self, range: SearchRange, threads: u32) -> u64 {
        if self.has_turnover {
            // Any number of the threads may have no boid.
            return 0;
        }
        let current = self.density.filter(|density| density.settings == self.settings);
        work(threads, current.map_or(0, |density| own_tests(density.fewest, range)))
    }

    /// Why searches of this range are slow, if a dense clump makes them so.
    pub fn why_slow(&self, range: SearchRange) -> Option<String> {
        let tests = own_tests(self.density?.most, range);
        if tests <= DENSE_TESTS || !self.is_noticeable(tests) || self.gpu.budget.is_growing() {
            return None;
        }
        let what = if range == SearchRange::Groups { "Measuring" } else { "Each step" };
        let (tests, cure) = (HumanCount(tests.into()), cure(range));
        Some(format!("{what} is slow, since some boids test {tests} others. It is still exact. For speed, {cure}."))
    }

    /// Refuses a search whose threads would each make more tests than one thread can.
    pub(super) fn check(&self, range: SearchRange, tests: u32) -> Result<()> {
        let (name, most, cure) = (self.gpu.name(), self.most_tests(range), cure(range));
        let driver = if most < MOST_TESTS / self.slowdown { ". Mesa 26.2 and later can test far more" } else { "" };
        match tests <= most {
            true => Ok(()),
            false => Err(Error::limit(format!(
                "some boids would test {tests} others, and on {name} one can test {most}; {cure}{driver}"
            ))),
        }
    }
}

fn cure(range: SearchRange) -> &'static str {
    match range {
        SearchRange::Groups => "lower measures.group_distance",
        SearchRange::Nearest | SearchRange::Neighbors => "lower radius and personal_space, or thin the flock",
    }
}
