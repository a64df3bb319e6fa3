//! Gives a file's animals ids of 32 bits, as a flock's have.

use std::collections::HashMap;

use super::Reading;
use super::entries::Sample;

/// An id that is a small whole number stays as it is. Names, and points with no track, are numbered after all of those.
pub(crate) struct IdNumbers {
    highest_kept: Option<u32>,
    next: u32,
    /// For each id that was changed, its new number.
    pub changed: HashMap<i64, u32>,
}

impl IdNumbers {
    /// Takes `Frames::highest_id`.
    pub fn new(highest_kept: Option<u32>) -> Self {
        Self { highest_kept, next: highest_kept.map_or(0, |highest| highest + 1), changed: HashMap::new() }
    }

    pub fn of(&mut self, sample: &Sample) -> Reading<u32> {
        let kept = u32::try_from(sample.id).ok().filter(|id| Some(*id) <= self.highest_kept);
        if let Some(id) = kept.or_else(|| self.changed.get(&sample.id).copied()) {
            return Ok(id);
        }
        let id = self.next;
        self.next = id.checked_add(1).ok_or("it has more animals than 32 bits can number; split it into parts")?;
        if sample.is_tracked() {
            self.changed.insert(sample.id, id);
        }
        Ok(id)
    }
}
