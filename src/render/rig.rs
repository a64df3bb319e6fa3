//! Moves a scene's camera along with a run. It moves at every step, so its path is the same whichever frames are used.

use super::{Camera, Spotter};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::sim::Simulation;

pub(crate) struct Rig {
    spotter: Spotter,
    aspect: f32,
    before: Camera,
    camera: Camera,
}

impl Rig {
    /// `is_at_start` if the run is at the moment that the scene's film starts.
    pub fn new(gpu: &Gpu, simulation: &Simulation, aspect: f32, is_at_start: bool) -> Result<Self> {
        let spotter = Spotter::new(gpu, simulation);
        let mut camera = Camera::new(simulation.scene(), simulation.origin, &simulation.survey()?, aspect, is_at_start);
        spotter.sight(simulation, &mut camera)?;
        Ok(Self { spotter, aspect, before: camera.clone(), camera })
    }

    /// Takes one step of the run, and waits for it.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<()> {
        simulation.step(1)?;
        let seconds = 1.0 / simulation.scene().run.rate as f32;
        self.before = self.camera.clone();
        self.spotter.sight(simulation, &mut self.camera)?;
        // A step's survey is of the state before it.
        self.camera.advance(seconds, &simulation.survey()?.after(seconds), self.aspect);
        Ok(())
    }

    /// `blend` of the way through the last step.
    pub fn camera(&self, blend: f32) -> Camera {
        self.before.toward(&self.camera, blend)
    }
}
