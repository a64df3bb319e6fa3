//! What must be known of a whole track file before its first frame can be used.

use glam::DVec3;

use super::counts::FrameCounts;
use super::entries::Entry;
use super::zeros::{ZeroFinder, is_zero};

/// In degrees, about two kilometers.
const WIDEST_IN_DEGREES: f64 = 0.02;
const FEWEST_FOR_DEGREES: u64 = 10;

/// It is given every row, in order of time.
#[derive(Default)]
pub(super) struct Survey {
    pub counts: FrameCounts,
    pub zeros: ZeroFinder,
    /// How many boids' positions there are with an id, and how many with none.
    pub tracked: u64,
    pub untracked: u64,
    /// The highest id that fits in 31 bits.
    pub highest_id: Option<u32>,
    /// The least and the greatest corner of all positions but those at 0, 0.
    bounds: Option<[DVec3; 2]>,
    has_depth: bool,
    depth: Option<f64>,
}

impl Survey {
    /// Returns whether the row is in order.
    pub fn add(&mut self, entry: &Entry) -> bool {
        if let Some(sample) = entry.sample.filter(|_| entry.is_boid) {
            let position = sample.position;
            if sample.is_tracked() {
                self.zeros.add(sample.id, entry.clock, position);
                self.highest_id = self.highest_id.max(i32::try_from(sample.id).ok().and_then(|id| id.try_into().ok()));
                self.tracked += 1;
            } else {
                self.untracked += 1;
            }
            if !is_zero(position) {
                let [low, high] = self.bounds.unwrap_or([position; 2]);
                self.bounds = Some([low.min(position), high.max(position)]);
            }
            let is_lost_or_level = position == DVec3::ZERO || *self.depth.get_or_insert(position.z) == position.z;
            self.has_depth |= !is_lost_or_level || sample.velocity.is_some_and(|velocity| velocity.z != 0.0);
        }
        self.counts.add(entry.clock)
    }

    /// Whether all its animals have one z.
    pub fn is_flat(&self) -> bool {
        !self.has_depth
    }

    /// Whether its positions lie in a tiny patch, away from zero but within the range of longitudes and latitudes.
    pub fn looks_like_degrees(&self) -> bool {
        self.bounds.is_some_and(|[low, high]| {
            let (corner, size) = (low.truncate().abs(), (high - low).truncate());
            let is_on_earth = (1.0..=180.0).contains(&corner.x) && (1.0..=90.0).contains(&corner.y);
            let is_tiny = size.min_element() > 0.0 && size.max_element() < WIDEST_IN_DEGREES;
            is_on_earth && is_tiny && self.tracked + self.untracked >= FEWEST_FOR_DEGREES
        })
    }
}
