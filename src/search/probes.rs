//! Measures how dense a flock is, by counting the boids that searches from a sample of it would test.

use super::index::NeighborIndex;
use crate::error::Result;
use crate::flock::Flock;
use crate::gpu::{Dispatch, Gpu, Kernel, PipelineSpec, Poller};
use crate::scene::{Neighbors, Species};
use crate::shaders::Buffer;
use crate::shaders::flock::wrap::WRAP;
use crate::shaders::search::probe::{self, PROBES, Radii, Tests};

/// The settings that a search's number of tests depends on, beside where the boids are.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SearchSettings {
    pub radii: Radii,
    /// The number of boids, or in a wrapped world their number per cubic meter.
    pub boids: f32,
}

impl SearchSettings {
    pub fn of(flock: &Flock) -> Self {
        let scene = &flock.scene;
        let radius = |species: &Species| {
            species.personal_space.max(if species.neighbors == Neighbors::Radius { species.radius } else { 0.0 })
        };
        let widest = scene.species.iter().map(radius).fold(0.0, f32::max);
        let volume = if scene.world.wraps() { scene.world.extent().element_product() } else { 1.0 };
        Self {
            radii: Radii { neighbors: widest, groups: scene.measures.group_distance },
            boids: flock.slots() as f32 / volume,
        }
    }
}

/// What the probes found.
#[derive(Clone, Copy)]
pub(super) struct Density {
    /// The most tests that any sampled boid would make, and the fewest.
    pub most: Tests,
    pub fewest: Tests,
    /// The settings that it was measured with.
    pub settings: SearchSettings,
}

pub(super) struct Probes {
    gpu: Gpu,
    dispatch: Dispatch,
    radii: Buffer<Radii>,
    results: Buffer<Tests>,
    poller: Poller<[Tests; PROBES as usize]>,
    /// The settings of the last request.
    asked_with: SearchSettings,
}

impl Probes {
    pub fn new(flock: &Flock, index: &NeighborIndex) -> Self {
        let gpu = flock.gpu.clone();
        let (radii, results) = (gpu.uniform("probe radii"), gpu.storage("probes", PROBES));
        let own = probe::Bindings { radii: &radii, probes: &results };
        let spec = PipelineSpec::from(probe::MAIN).switch(WRAP, flock.scene.world.wraps());
        let dispatch = Kernel::new(&gpu, spec, &flock.buffers.bindings().with(index.bindings()).with(own)).on(PROBES);
        Self { gpu, dispatch, radii, results, poller: Poller::default(), asked_with: SearchSettings::of(flock) }
    }

    /// The flock must have been sorted. Does nothing while an earlier answer is still on its way.
    pub fn ask(&mut self, settings: SearchSettings) {
        if !self.poller.is_pending() {
            self.gpu.write(&self.radii, &[settings.radii]);
            self.gpu.dispatch([&self.dispatch]);
            self.poller.request(&self.gpu, &self.results.cast());
            self.asked_with = settings;
        }
    }

    /// Drops any answer that is on its way.
    pub fn cancel(&mut self) {
        self.poller = Poller::default();
    }

    /// The answer, if it has come.
    pub fn answer(&mut self) -> Result<Option<Density>> {
        let Some(results) = self.poller.answer()? else { return Ok(None) };
        let combined = |pick: fn(u32, u32) -> u32| {
            results.into_iter().fold(results[0], |one, other| Tests {
                cell: pick(one.cell, other.cell),
                neighbors: pick(one.neighbors, other.neighbors),
                groups: pick(one.groups, other.groups),
                own_neighbors: pick(one.own_neighbors, other.own_neighbors),
            })
        };
        Ok(Some(Density { most: combined(u32::max), fewest: combined(u32::min), settings: self.asked_with }))
    }
}
