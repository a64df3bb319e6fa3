//! The experiment that runs one attack under both rules for neighbors, and counts the groups that are left.

use super::live_run::LiveRun;
use crate::measure::Measures;
use crate::scene::Neighbors;

/// The groups are counted this many seconds into each run.
pub(super) const SECONDS: f64 = 8.0;

#[derive(Default)]
pub(super) struct Comparison {
    /// For each rule, in the order of `Neighbors::ALL`, once its run has been measured.
    results: [Option<Measures>; 2],
}

impl Comparison {
    pub fn result(&self, rule: Neighbors) -> Option<&Measures> {
        self.results[rule as usize].as_ref()
    }

    pub fn is_done(&self) -> bool {
        self.results.iter().all(Option::is_some)
    }

    /// Takes the result of a run that has lasted long enough, if its rule has none yet. Returns whether it did.
    pub fn record(&mut self, run: &LiveRun) -> bool {
        let result = &mut self.results[run.scene.species[0].neighbors as usize];
        let measured = run.history.entries.iter().find(|(time, _)| *time >= SECONDS).filter(|_| result.is_none());
        measured.inspect(|(_, measures)| *result = Some(*measures)).is_some()
    }
}
