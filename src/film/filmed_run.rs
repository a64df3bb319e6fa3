//! A run and its camera, which can be taken to any later moment, even between two steps.

use super::MovingCamera;
use crate::error::Result;
use crate::sim::Simulation;

/// Moments are rounded to this many parts of a step. Otherwise rounding error could put a frame just past a whole step.
const PARTS_OF_A_STEP: f64 = 4096.0;

pub(crate) fn snapped(steps: f64) -> f64 {
    (steps * PARTS_OF_A_STEP).round() / PARTS_OF_A_STEP
}

pub(super) struct FilmedRun {
    pub simulation: Simulation,
    pub camera: MovingCamera,
    first_step: u32,
}

impl FilmedRun {
    /// The film starts at the step that the simulation is at.
    pub fn new(simulation: Simulation, aspect: f32) -> Result<Self> {
        Ok(Self { camera: MovingCamera::new(&simulation, aspect)?, first_step: simulation.steps(), simulation })
    }

    /// How many steps it has taken in the film.
    pub fn steps(&self) -> f64 {
        f64::from(self.simulation.steps() - self.first_step)
    }

    /// Steps until a moment, in steps of the film, is within the last step. Returns how far through that it is.
    pub fn reach(&mut self, moment: f64, on_step: &mut dyn FnMut()) -> Result<f32> {
        let moment = snapped(moment).max(0.0);
        while self.steps() < moment {
            self.camera.step(&mut self.simulation)?;
            on_step();
        }
        Ok((1.0 - (self.steps() - moment)) as f32)
    }
}
