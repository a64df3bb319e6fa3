//! How much work one submission may hold. A driver resets the GPU when one takes about two seconds, and GPUs differ
//! in speed a thousandfold, so the budget starts small and follows the time that submissions are seen to take.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use web_time::Instant;

/// Work is counted in tests, where a test is one boid checking whether another is its neighbor.
/// A software adapter on two cores makes this many in under a fifth of a second.
const SMALLEST: u64 = 16_000_000;
const TARGET_SECONDS: f64 = 0.2;
/// The most that one timing multiplies the budget by. Small submissions are too quick to tell much about large ones.
const MOST_GROWTH: u64 = 8;

#[derive(Debug)]
struct State {
    tests: u64,
    /// False once a timing has failed to double the budget.
    is_growing: bool,
    is_timing: bool,
}

/// Clones share one budget.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Mutex<State>>);

impl Default for Budget {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(State { tests: SMALLEST, is_growing: true, is_timing: false })))
    }
}

impl Budget {
    /// One that never changes, since it waits for a timing that never ends.
    #[cfg(test)]
    pub fn fixed(tests: u64) -> Self {
        Self(Arc::new(Mutex::new(State { tests, is_growing: false, is_timing: true })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The most tests of one boid by another in one submission.
    pub fn tests(&self) -> u64 {
        self.state().tests
    }

    /// While it is growing, the budget says little about the speed of the device.
    pub fn is_growing(&self) -> bool {
        self.state().is_growing
    }

    /// Times the work that was just submitted, which makes at least `least_tests`, unless another is being timed.
    /// The time includes any wait behind earlier work, so a device is never taken for faster than it is.
    pub fn start_timing(&self, queue: &wgpu::Queue, least_tests: u64) {
        if std::mem::replace(&mut self.state().is_timing, true) {
            return;
        }
        let (budget, began) = (self.clone(), Instant::now());
        queue.on_submitted_work_done(move || budget.state().learn(least_tests, began.elapsed().as_secs_f64()));
    }
}

impl State {
    fn learn(&mut self, least_tests: u64, seconds: f64) {
        // A browser's clock may be too coarse to show any time at all.
        let scale = TARGET_SECONDS / seconds.max(1e-3);
        let tests = if scale < 1.0 {
            ((self.tests as f64 * scale) as u64).max(SMALLEST)
        } else {
            ((least_tests as f64 * scale) as u64).clamp(self.tests, self.tests * MOST_GROWTH)
        };
        *self = Self { tests, is_growing: tests > 2 * self.tests, is_timing: false };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds that each of ten full submissions takes on a device of a given speed.
    fn submissions(budget: &Budget, tests_a_second: f64) -> Vec<f64> {
        let submit = |_| {
            let tests = budget.tests();
            let seconds = tests as f64 / tests_a_second;
            budget.state().learn(tests, seconds);
            seconds
        };
        (0..10).map(submit).collect()
    }

    #[test]
    fn it_reaches_the_target_time_on_a_slow_device_and_a_fast_one_and_never_passes_it() {
        for tests_a_second in [1e8, 3e9, 1e12] {
            let budget = Budget::default();
            let seconds = submissions(&budget, tests_a_second);
            assert!(seconds.iter().all(|seconds| *seconds < 1.01 * TARGET_SECONDS), "{seconds:?}");
            assert!(seconds[9] > 0.99 * TARGET_SECONDS && !budget.is_growing(), "{seconds:?}");
        }
    }

    #[test]
    fn it_shrinks_at_once_when_the_device_slows() {
        let budget = Budget::default();
        submissions(&budget, 1e10);
        let seconds = submissions(&budget, 2e9);
        assert!(seconds[0] > 0.9 && seconds[1] < 1.01 * TARGET_SECONDS, "{seconds:?}");
    }

    #[test]
    fn work_that_may_have_been_nothing_does_not_raise_it() {
        let budget = Budget::default();
        budget.state().learn(0, 1e-6);
        assert_eq!(budget.tests(), SMALLEST);
    }

    #[test]
    fn a_real_submission_is_timed() {
        let gpu = pollster::block_on(crate::Gpu::new(None)).unwrap();
        let submission = gpu.submit(|_| {});
        gpu.budget.start_timing(&gpu.queue, 0);
        gpu.wait(Some(submission)).unwrap();
        assert!(!gpu.budget.is_growing() && !gpu.budget.state().is_timing);
    }
}
