//! Finds the boid that the user clicks, and reads back what the highlighted boid sees and feels.

use glam::Vec2;

use crate::error::Result;
use crate::flock::Flock;
use crate::gpu::Poller;
use crate::measure::Inspection;
use crate::render::{Camera, Picking, Renderer};

/// A click picks a boid within this share of the picture's height.
const PICK_TOLERANCE: f32 = 0.03;

#[derive(Default)]
pub(super) struct Highlight {
    picking: Option<Picking>,
    poller: Poller<Inspection>,
    /// Whether an inspection has been requested since the boids or the settings last changed.
    is_requested: bool,
    inspection: Option<Inspection>,
}

impl Highlight {
    /// Asks which boid is at a place in the picture. `poll_pick` gives the answer.
    pub fn start_pick(&mut self, flock: &Flock, camera: &Camera, place: Vec2) {
        self.picking = Some(Picking::start(flock, camera.ray(place), PICK_TOLERANCE * camera.picture_height()));
    }

    /// `None` unless a pick has just been answered. The answer is the boid's id, or `None` if the click missed.
    pub fn poll_pick(&mut self) -> Result<Option<Option<u32>>> {
        let Some(picking) = &mut self.picking else { return Ok(None) };
        let answer = picking.answer()?;
        if answer.is_some() {
            self.picking = None;
        }
        Ok(answer)
    }

    /// Asks for the inspection that the renderer has just drawn, unless that has been asked for already.
    pub fn request_inspection(&mut self, flock: &Flock, renderer: &Renderer) {
        let is_due = flock.scene.look.highlight.is_some() && !self.is_requested && !self.poller.is_pending();
        if is_due && let Some(inspector) = &renderer.inspector {
            self.poller.request(&flock.gpu, &inspector.inspection);
            self.is_requested = true;
        }
    }

    /// Takes in an inspection that has arrived, and drops one of a boid that is no longer highlighted.
    pub fn poll_inspection(&mut self, flock: &Flock) -> Result<()> {
        let newest = self.poller.answer()?.or(self.inspection);
        self.inspection = newest.filter(|inspection| Some(inspection.id) == flock.scene.look.highlight);
        Ok(())
    }

    pub fn inspection(&self) -> Option<&Inspection> {
        self.inspection.as_ref()
    }

    /// Has the next frame ask for an inspection again.
    pub fn invalidate(&mut self) {
        self.is_requested = false;
    }

    pub fn is_pending(&self) -> bool {
        self.poller.is_pending() || self.picking.is_some()
    }
}
