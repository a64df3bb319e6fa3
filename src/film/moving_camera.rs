//! Moves a scene's camera along with a run. It moves at every step, so its path is the same whichever frames are drawn.

use crate::error::Result;
use crate::flock::Flock;
use crate::render::{AnimalFinder, Camera};
use crate::sim::Simulation;

pub(crate) struct MovingCamera {
    finder: AnimalFinder,
    aspect: f32,
    /// Before the last step, and after it.
    previous: Camera,
    newest: Camera,
}

impl MovingCamera {
    pub fn new(flock: &Flock, aspect: f32) -> Result<Self> {
        let finder = AnimalFinder::new(flock);
        let mut camera = Camera::of_flock(flock, &flock.bounds()?, aspect);
        finder.update_camera(flock, &mut camera)?;
        Ok(Self { finder, aspect, previous: camera.clone(), newest: camera })
    }

    /// Takes one step of the run, and waits for it.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<()> {
        simulation.step(1)?;
        let flock = simulation.flock();
        let seconds = 1.0 / flock.scene.run.rate as f32;
        self.previous = self.newest.clone();
        self.finder.update_camera(flock, &mut self.newest)?;
        // A step finds the bounds of the state before it, so they are moved on by one step.
        self.newest.advance(seconds, &flock.bounds()?.after(seconds), self.aspect);
        Ok(())
    }

    /// The camera `blend` of the way through the last step.
    pub fn at(&self, blend: f32) -> Camera {
        self.previous.toward(&self.newest, blend)
    }
}
