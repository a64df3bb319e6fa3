//! Reads back where the flock is.

use super::Flock;
use super::origin::ResolvedRegion;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, Pending};
use crate::scene::Rule;
use crate::shaders::flock::bounds::FlockBounds;

impl FlockBounds {
    /// Where the flock will be if it holds its course.
    pub fn after(self, seconds: f32) -> Self {
        Self { center: self.center + self.velocity * seconds, ..self }
    }
}

/// What a flock's bounds must show for its steps so far to have been exact.
struct Requirements {
    /// The region that every animal must be in, if that matters.
    region: Option<ResolvedRegion>,
    rules: Vec<Rule>,
    refuses_endless_loops: bool,
    gpu: Gpu,
}

impl Requirements {
    fn check(&self, bounds: FlockBounds) -> Result<()> {
        bounds.dropped_results(&self.rules).iter().for_each(|warning| self.gpu.warn_once(warning));
        if let Some(why) = bounds.endless_loops(&self.rules).pop().filter(|_| self.refuses_endless_loops) {
            return Err(Error::limit(why));
        }
        match &self.region {
            Some(region) if bounds.is_too_far != 0 => Err(Error::limit(region.why_too_far())),
            _ => Ok(()),
        }
    }
}

/// Bounds on their way to the CPU.
pub(crate) struct PendingBounds {
    bounds: Pending<FlockBounds>,
    requirements: Requirements,
}

impl PendingBounds {
    /// Fails if some step so far was not exact.
    pub fn wait(self) -> Result<FlockBounds> {
        let bounds = self.bounds.wait()?[0];
        self.requirements.check(bounds).map(|()| bounds)
    }
}

impl Flock {
    /// Asks for the bounds as of the last sort. After a step, those are of the state before it.
    pub fn request_bounds(&self) -> PendingBounds {
        PendingBounds { bounds: self.gpu.request(&self.buffers.bounds, 1), requirements: self.requirements() }
    }

    /// Fails if the flock's bounds, read by other means, show that some step was not exact.
    pub fn check_bounds(&self, bounds: FlockBounds) -> Result<()> {
        self.requirements().check(bounds)
    }

    fn requirements(&self) -> Requirements {
        // Before any step, nothing has been rounded.
        let has_region = self.refuses_far_animals && self.clock.total_steps() > 0;
        Requirements {
            region: has_region.then(|| ResolvedRegion::new(&self.scene, self.origin)),
            rules: self.scene.rules.clone(),
            refuses_endless_loops: self.refuses_endless_loops,
            gpu: self.gpu.clone(),
        }
    }

    /// Waits for the GPU.
    pub fn bounds(&self) -> Result<FlockBounds> {
        self.request_bounds().wait()
    }

    /// `bounds` for code that also runs in a browser.
    pub async fn bounds_async(&self) -> Result<FlockBounds> {
        let bounds = self.request_bounds();
        self.gpu.finished().await?;
        bounds.wait()
    }
}
