//! Every animal's motion through a stretch of evenly spaced frames.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use super::individual::{Individual, Space};

/// Frames that follow each other at a steady rate, from which turns and leaders are found.
pub struct Paths {
    /// Frames in a unit of time.
    pub(super) rate: f64,
    pub(super) space: Space,
    pub(super) ids: Vec<u32>,
    pub(super) frames: usize,
    /// For each frame, each animal's position and velocity, which are NaN where they are not known.
    cells: Vec<[Vec3; 2]>,
}

impl Paths {
    /// An animal may be missing from any frame, and a frame that was not filmed is empty.
    pub fn new(frames: &[Vec<Individual>], rate: f64, space: Space) -> Self {
        let moving = || frames.iter().flatten().filter(|animal| animal.velocity.is_some());
        let ids = Vec::from_iter(moving().fold(BTreeSet::new(), |mut ids, animal| {
            ids.insert(animal.id);
            ids
        }));
        // 32 bits cannot place an animal on a map.
        let origin = moving().next().map_or(DVec3::ZERO, Individual::place);
        let mut cells = vec![[Vec3::NAN; 2]; frames.len() * ids.len()];
        for (row, animals) in cells.chunks_mut(ids.len().max(1)).zip(frames) {
            for animal in animals {
                if let (Ok(index), Some(velocity)) = (ids.binary_search(&animal.id), animal.motion()) {
                    row[index] = [(animal.place() - origin).as_vec3(), velocity.as_vec3()];
                }
            }
        }
        Self { rate, space, ids, frames: frames.len(), cells }
    }

    /// At least one.
    pub(super) fn frames_in(&self, time: f64) -> usize {
        ((time * self.rate).round() as usize).max(1)
    }

    pub(super) fn position(&self, animal: usize, frame: usize) -> DVec3 {
        self.cells[frame * self.ids.len() + animal][0].as_dvec3()
    }

    pub(super) fn velocity(&self, animal: usize, frame: usize) -> DVec3 {
        self.cells[frame * self.ids.len() + animal][1].as_dvec3()
    }

    /// `None` if it is not known, or the animal is at rest.
    pub(super) fn heading(&self, animal: usize, frame: usize) -> Option<DVec3> {
        self.velocity(animal, frame).try_normalize()
    }
}
