//! Keeps the recent past of the boids, or of a sample of a large flock, for trails.

use super::buffers::Buffers;
use crate::gpu::{Dispatch, Gpu, Kernel, Scan};
use crate::scene::Scene;
use crate::shaders::Buffer;
use crate::shaders::flock::record_trails::{self, Sampling};
use crate::shaders::flock::trail::{LAYERS, TrailPoint};

/// In a larger flock about this many boids have trails, and always the same ones.
pub(crate) const MOST_FOLLOWED: u32 = 30_000;

pub(crate) struct Trails {
    pub points: Buffer<TrailPoint>,
    /// Steps from one layer of points to the next.
    pub steps: u32,
    /// A trail's length, in steps.
    pub span: u32,
    dispatches: Vec<Dispatch>,
}

impl Trails {
    pub(super) fn new(gpu: &Gpu, buffers: &Buffers, scene: &Scene) -> Self {
        let (count, span) = (buffers.layout.slots, scene.steps_in(scene.look.trails.into()).max(1));
        let steps = span.div_ceil(LAYERS);
        let chance = (f64::from(u32::MAX) * f64::from(MOST_FOLLOWED) / f64::from(count)) as u32;
        let sampling = &gpu.constant("sampling", Sampling { steps, chance });
        // The sample is random, so it may come out a little large.
        let points = gpu.storage("trail points", LAYERS * count.min(MOST_FOLLOWED + MOST_FOLLOWED / 20));
        let slots = &gpu.storage("trail slots", Scan::padded(count));

        let bindings = buffers.bindings().with(record_trails::Bindings { sampling, slots, points: &points });
        let mut dispatches = vec![Kernel::new(gpu, record_trails::CHOOSE, &bindings).on(Scan::padded(count))];
        dispatches.extend(Scan::new(gpu, slots).dispatches);
        dispatches.push(Kernel::new(gpu, record_trails::RECORD, &bindings).on(count));
        Self { points, steps, span, dispatches }
    }

    /// What to run after the step that makes the run `total_steps` long. After most steps it is nothing.
    pub fn recording(&self, total_steps: u32) -> &[Dispatch] {
        if total_steps.is_multiple_of(self.steps) { &self.dispatches } else { &[] }
    }
}
