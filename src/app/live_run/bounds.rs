//! Keeps track of where the flock is, without waiting for the GPU.

use crate::error::Result;
use crate::flock::{Flock, FlockBounds};
use crate::gpu::Poller;

#[derive(Default)]
pub(super) struct BoundsTracker {
    poller: Poller<FlockBounds>,
    /// The time of the state whose bounds are on their way.
    requested_time: f64,
    latest: FlockBounds,
    /// The time of the state that `latest` describes.
    latest_time: f64,
}

impl BoundsTracker {
    /// Asks for the bounds that the GPU holds, which describe the state at `time`, unless a request is still pending.
    pub fn request(&mut self, flock: &Flock, time: f64) {
        if !self.poller.is_pending() {
            self.poller.request(&flock.gpu, &flock.buffers.bounds);
            self.requested_time = time;
        }
    }

    /// Returns the bounds if they have just arrived.
    pub fn poll(&mut self) -> Result<Option<FlockBounds>> {
        let answer = self.poller.answer()?;
        if let Some(bounds) = answer {
            (self.latest, self.latest_time) = (bounds, self.requested_time);
        }
        Ok(answer)
    }

    /// The latest bounds are a frame or two old, so this moves them on to `time` at the flock's velocity.
    pub fn at(&self, time: f64) -> FlockBounds {
        self.latest.after((time - self.latest_time) as f32)
    }

    /// Whether an animal is so far away that 32 bits cannot resolve its steps.
    pub fn is_too_far(&self) -> bool {
        self.latest.is_too_far != 0
    }
}
