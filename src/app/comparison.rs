//! The experiment that runs one attack under both rules for neighbors, and counts the groups that are left.

use super::live_run::LiveRun;
use crate::scene::Neighbors;

/// The groups are counted this many seconds into each run.
pub(super) const SECONDS: f64 = 8.0;

#[derive(Default)]
pub(super) struct Comparison {
    /// The number of groups under each rule, in the order of `Neighbors::ALL`, once its run has been measured.
    results: [Option<u32>; 2],
}

impl Comparison {
    pub fn groups(&self, rule: Neighbors) -> Option<u32> {
        self.results[rule as usize]
    }

    pub fn is_done(&self) -> bool {
        self.results.iter().all(Option::is_some)
    }

    /// Takes the result of a run that has lasted long enough, if its rule has none yet. Returns whether it did.
    pub fn record(&mut self, run: &LiveRun) -> bool {
        let result = &mut self.results[run.scene.species[0].neighbors as usize];
        let measured = run.history.entries.iter().find(|(time, _)| *time >= SECONDS).filter(|_| result.is_none());
        measured.inspect(|(_, measures)| *result = Some(measures.groups)).is_some()
    }
}
