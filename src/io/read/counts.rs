//! Counts a file's frames, and finds the usual interval between them, in memory that does not grow with their number.

use std::collections::BTreeMap;

/// Intervals that agree in all but this many of their lowest bits, and so within 0.1%, are counted together.
const IGNORED_BITS: u32 = 42;

/// It is given each row's value in the column that tells frames apart (see `Columns::clock`).
#[derive(Default)]
pub(super) struct FrameCounts {
    pub rows: u64,
    pub frames: u64,
    /// In the largest frame.
    pub most_rows: u64,
    rows_in_last: u64,
    last_clock: Option<f64>,
    /// It is not among `intervals`.
    last_interval: Option<f64>,
    /// By their high bits: how many there are, and their sum.
    intervals: BTreeMap<u64, (u64, f64)>,
}

impl FrameCounts {
    /// Counts a row. Returns whether it is in order.
    pub fn add(&mut self, clock: f64) -> bool {
        let last = self.last_clock.replace(clock);
        if last != Some(clock) {
            (self.frames, self.rows_in_last) = (self.frames + 1, 0);
            self.count_last_interval();
            self.last_interval = last.map(|last| clock - last);
        }
        (self.rows, self.rows_in_last) = (self.rows + 1, self.rows_in_last + 1);
        self.most_rows = self.most_rows.max(self.rows_in_last);
        last.is_none_or(|last| last <= clock)
    }

    fn count_last_interval(&mut self) {
        if let Some(interval) = self.last_interval.take() {
            let (count, sum) = self.intervals.entry(interval.to_bits() >> IGNORED_BITS).or_default();
            (*count, *sum) = (*count + 1, *sum + interval);
        }
    }

    /// The median, since times jitter, and an odd frame may come early. A run always writes its last step, so for one
    /// that `counts_steps` the last interval is left out.
    pub fn usual_interval(mut self, counts_steps: bool) -> f64 {
        if !counts_steps || self.intervals.is_empty() {
            self.count_last_interval();
        }
        let (all, mut passed) = (self.intervals.values().map(|(count, _)| count).sum::<u64>(), 0);
        let middle = self.intervals.into_values().find(|(count, _)| {
            passed += count;
            2 * passed >= all
        });
        middle.map_or(1.0, |(count, sum)| sum / count as f64)
    }
}
