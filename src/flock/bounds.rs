//! Reads back where the flock is.

use super::Flock;
use super::origin::ResolvedRegion;
use crate::error::{Error, Result};
use crate::gpu::Pending;
use crate::shaders::flock::bounds::FlockBounds;

impl FlockBounds {
    /// Where the flock will be if it holds its course.
    pub fn after(self, seconds: f32) -> Self {
        Self { center: self.center + self.velocity * seconds, ..self }
    }

    fn check(self, required: Option<ResolvedRegion>) -> Result<()> {
        match required {
            Some(region) if self.is_too_far != 0 => Err(Error::limit(region.why_too_far())),
            _ => Ok(()),
        }
    }
}

/// Bounds on their way to the CPU.
pub(crate) struct PendingBounds {
    bounds: Pending<FlockBounds>,
    /// The region that every animal must be in, if that matters.
    required: Option<ResolvedRegion>,
}

impl PendingBounds {
    /// Fails if some step so far was not exact.
    pub fn wait(self) -> Result<FlockBounds> {
        let bounds = self.bounds.wait()?[0];
        bounds.check(self.required).map(|()| bounds)
    }
}

impl Flock {
    /// Asks for the bounds as of the last sort. After a step, those are of the state before it.
    pub fn request_bounds(&self) -> PendingBounds {
        PendingBounds { bounds: self.gpu.request(&self.buffers.bounds, 1), required: self.required_region() }
    }

    /// Fails if the flock's bounds, read by other means, show that some step was not exact.
    pub fn check_bounds(&self, bounds: FlockBounds) -> Result<()> {
        bounds.check(self.required_region())
    }

    fn required_region(&self) -> Option<ResolvedRegion> {
        // Before any step, nothing has been rounded.
        let matters = self.refuses_far_animals && self.clock.total_steps() > 0;
        matters.then(|| ResolvedRegion::new(&self.scene, self.origin))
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
