//! A recording as it is studied, and the sample of its paths that a report draws.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use crate::error::Result;
use crate::field::{Individual, Space};
use crate::flock::{Record, Recording, bounding_box};

/// What the figures are taken from.
pub(super) struct Film<'a> {
    pub recording: &'a Recording,
    pub space: Space,
    pub group_distance: Option<f64>,
    /// In the recording's units.
    pub turn_span: f64,
    pub mean_speed: f64,
    pub name_of: &'a dyn Fn(u32) -> String,
    pub check_interrupt: &'a dyn Fn() -> Result<()>,
}

pub(super) fn individuals(records: &[Record]) -> Vec<Individual> {
    let individual = |record: &Record| {
        let velocity = Some(Vec3::from(record.velocity).as_dvec3()).filter(|velocity| velocity.is_finite());
        Individual { id: record.id, position: record.position, velocity: velocity.map(DVec3::into) }
    };
    records.iter().filter(|record| record.is_predator == 0).map(individual).collect()
}

/// Picks one id in so many. It uses Fibonacci hashing, so that ids which are all odd, say, are sampled as well as any.
pub(super) fn is_sampled(id: u32, one_in: u32) -> bool {
    id.wrapping_mul(0x9e37_79b9) <= u32::MAX / one_in
}

impl Film<'_> {
    /// The mean number of animals in a frame.
    pub fn usual_count(&self) -> u64 {
        self.recording.size().div_ceil(self.recording.frames.max(1)).max(1)
    }

    /// Some animals' paths, to be drawn: from above, or in 2D as they are. A path breaks at each gap.
    pub fn paths_from_above(&self, most_animals: u64, most_points: u64) -> Result<Vec<Vec<[f64; 2]>>> {
        let (recording, thinning) = (self.recording, self.usual_count().div_ceil(most_animals) as u32);
        let frames = (most_points / self.usual_count().min(most_animals)).min(recording.frames);
        let (mut open, mut paths) = (HashMap::<u32, (i64, usize)>::new(), Vec::<Vec<DVec3>>::new());
        for stamp in recording.stamps(0..frames)? {
            for record in recording
                .records(stamp)?
                .iter()
                .filter(|record| record.is_predator == 0 && is_sampled(record.id, thinning))
            {
                let position = DVec3::from(record.position);
                let crosses_wall = |path: usize| {
                    let step = (position - paths[path][paths[path].len() - 1]).abs();
                    self.space.period.is_some_and(|size| step.cmpgt(0.5 * DVec3::from(size)).any())
                };
                let path =
                    open.get(&record.id).filter(|(index, path)| index + 1 == stamp.index && !crosses_wall(*path));
                let path = path.map_or(paths.len(), |(_, path)| *path);
                paths.resize(paths.len().max(path + 1), Vec::new());
                paths[path].push(position);
                open.insert(record.id, (stamp.index, path));
            }
        }
        let across = if self.space.is_flat { 1 } else { 2 };
        // Numbers on a map would be too long for the axes.
        let [low, high] = bounding_box(paths.iter().flatten().copied()).unwrap_or_default();
        let corner = if low.length() > 1e3 * low.distance(high) { low } else { DVec3::ZERO };
        Ok(paths
            .into_iter()
            .map(|path| path.into_iter().map(|point| [point.x - corner.x, point[across] - corner[across]]).collect())
            .collect())
    }
}

#[test]
fn ids_that_go_by_any_small_step_are_sampled_evenly() {
    for step in 1..=12 {
        let sampled = (0..1000).filter(|index| is_sampled(1 + step * index, 4)).count();
        assert!(sampled.abs_diff(250) < 10, "{sampled} with a step of {step}");
    }
}
