//! The ids of each species' boids, so that a count can change with no readback.

use std::ops::RangeInclusive;

use super::Animal;
use crate::scene::MAX_SPECIES;

#[derive(Default)]
pub(super) struct Roll {
    /// For each species, its runs of ids in rising order.
    runs: [Vec<RangeInclusive<u32>>; MAX_SPECIES],
    /// Past every id that the run has had.
    pub next_id: u64,
}

impl Roll {
    /// Boids must come in order of id.
    pub fn enter(&mut self, boid: &Animal) {
        let runs = &mut self.runs[boid.species as usize];
        match runs.last_mut().filter(|run| run.end() + 1 == boid.id) {
            Some(run) => *run = *run.start()..=boid.id,
            None => runs.push(boid.id..=boid.id),
        }
        self.next_id = u64::from(boid.id) + 1;
    }

    /// Each species of the new roll has the oldest boids of an old one: its position, and how many.
    pub fn keeping(&self, kept: &[Option<(usize, u32)>]) -> Self {
        let mut roll = Self { next_id: self.next_id, ..Self::default() };
        for (runs, &kept) in roll.runs.iter_mut().zip(kept) {
            let Some((species, mut left)) = kept else { continue };
            runs.extend(self.runs[species].iter().map_while(|run| {
                let last = *run.end().min(&run.start().saturating_add(left.checked_sub(1)?));
                left -= last - run.start() + 1;
                Some(*run.start()..=last)
            }));
        }
        roll
    }

    pub fn count(&self, species: usize) -> u32 {
        self.runs[species].iter().map(|run| run.end() - run.start() + 1).sum()
    }

    pub fn highest_id(&self, species: usize) -> Option<u32> {
        self.runs[species].last().map(|run| *run.end())
    }
}
