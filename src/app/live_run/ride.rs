//! Tells a riding camera how its animal is moving, without waiting for the GPU.

use crate::error::Result;
use crate::flock::Flock;
use crate::gpu::Poller;
use crate::render::{Camera, FoundAnimal, Renderer};
use crate::scene::Viewpoint;

/// An animal to find, and the step at which to find it.
#[derive(Clone, Copy, PartialEq)]
struct Request {
    view: Viewpoint,
    id: u32,
    step: u32,
}

#[derive(Default)]
pub(super) struct RideTracker {
    poller: Poller<FoundAnimal>,
    last_request: Option<Request>,
}

impl RideTracker {
    /// Gives the camera an answer that has arrived, and asks again if the step or the ridden animal has changed.
    pub fn poll(&mut self, flock: &Flock, renderer: &Renderer, camera: &mut Camera) -> Result<()> {
        let request = Request { view: camera.viewpoint(), id: camera.ride, step: flock.clock.steps };
        // The user may have chosen another animal while the answer was on its way.
        let is_same_animal = self.last_request.is_some_and(|last| last.view == request.view && last.id == request.id);
        if let Some(found) = self.poller.answer()?
            && is_same_animal
        {
            camera.follow_animal(&found);
        }
        if self.poller.is_pending() {
            return Ok(());
        }
        if !camera.viewpoint().rides() {
            self.last_request = None;
        } else if self.last_request != Some(request) {
            flock.gpu.submit(|encoder| renderer.finder.record(encoder, flock, camera, 1.0));
            self.poller.request(&flock.gpu, &renderer.finder.found);
            self.last_request = Some(request);
        }
        Ok(())
    }

    /// Has the next poll ignore any pending answer and ask again.
    pub fn invalidate(&mut self) {
        self.last_request = None;
    }

    pub fn is_pending(&self) -> bool {
        self.poller.is_pending()
    }
}
