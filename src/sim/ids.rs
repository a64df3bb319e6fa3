//! Keeps the ids of each species' boids on the CPU, so that a count can change with no readback.

use std::mem::offset_of;
use std::ops::RangeInclusive;

use crate::error::Result;
use crate::flock::Flock;
use crate::scene::MAX_SPECIES;
use crate::shaders::flock::run_state::RunState;

#[derive(Clone, Default)]
pub(super) struct IdRanges {
    /// For each species, in rising order.
    ranges: [Vec<RangeInclusive<u32>>; MAX_SPECIES],
    /// Higher than every id that the run has had.
    pub next_id: u64,
}

impl IdRanges {
    /// Boids must be added in order of id.
    pub fn add(&mut self, id: u32, species: u32) {
        let ranges = &mut self.ranges[species as usize];
        match ranges.last_mut().filter(|last| last.end() + 1 == id) {
            Some(last) => *last = *last.start()..=id,
            None => ranges.push(id..=id),
        }
        self.next_id = u64::from(id) + 1;
    }

    /// Catches up with the deaths and births on the GPU, and waits for it.
    pub fn read_from(&mut self, flock: &Flock) -> Result<()> {
        let mut alive = Self::default();
        flock.snapshot().animals()?.boids.iter().for_each(|boid| alive.add(boid.id, boid.species));
        alive.next_id = self.next_id.max(flock.run_state()?.next_id.into());
        *self = alive;
        Ok(())
    }

    /// Tells the GPU which id to give the next boid that is born.
    pub fn write_next_id(&self, flock: &Flock) {
        let next_id = u32::try_from(self.next_id).unwrap_or(u32::MAX);
        flock.gpu.write_field(&flock.buffers.run_state, offset_of!(RunState, next_id), &next_id);
    }

    /// The ids after an edit. For each new species, `kept` has the index of the old one that it was, and how many of
    /// its lowest ids stay.
    pub fn keeping(&self, kept: impl Iterator<Item = Option<(usize, u32)>>) -> Self {
        let mut new = Self { next_id: self.next_id, ..Self::default() };
        for (new_ranges, kept) in new.ranges.iter_mut().zip(kept) {
            let Some((old_index, mut left)) = kept else { continue };
            for range in &self.ranges[old_index] {
                let taken = left.min(length(range));
                if taken > 0 {
                    new_ranges.push(*range.start()..=range.start() + (taken - 1));
                    left -= taken;
                }
            }
        }
        new
    }

    pub fn count(&self, species: usize) -> u32 {
        self.ranges[species].iter().map(length).sum()
    }

    pub fn highest_id(&self, species: usize) -> Option<u32> {
        self.ranges[species].last().map(|range| *range.end())
    }
}

fn length(range: &RangeInclusive<u32>) -> u32 {
    range.end() - range.start() + 1
}
