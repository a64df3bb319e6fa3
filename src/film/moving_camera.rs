//! Moves a scene's camera along with a run. It moves at every step, so its path is the same whichever frames are drawn.

use crate::error::Result;
use crate::flock::FlockBounds;
use crate::render::{AnimalFinder, Camera, CameraMoves};
use crate::sim::Simulation;

pub(crate) struct MovingCamera {
    finder: AnimalFinder,
    moves: CameraMoves,
    aspect: f32,
    /// Before the last step, and after it.
    previous: Camera,
    newest: Camera,
    /// These two are of the newest state.
    bounds: FlockBounds,
    time: f64,
    /// The seconds in a step.
    dt: f32,
}

impl MovingCamera {
    pub fn new(simulation: &Simulation, aspect: f32) -> Result<Self> {
        let (flock, time) = (simulation.flock(), simulation.time());
        let (finder, moves, bounds) =
            (AnimalFinder::new(flock), CameraMoves::new(simulation.scene())?, flock.bounds()?);
        let mut camera = Camera::of_flock(flock, &bounds, aspect);
        finder.update_camera(flock, &mut camera)?;
        moves.apply(&mut camera, time);
        let dt = 1.0 / flock.scene.run.rate as f32;
        Ok(Self { finder, moves, aspect, previous: camera.clone(), newest: camera, bounds, time, dt })
    }

    /// Takes one step of the run, and waits for it.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<()> {
        let drawing_token = simulation.drawing_token.clone();
        simulation.step(1)?;
        let flock = simulation.flock();
        if !std::sync::Arc::ptr_eq(&drawing_token, &simulation.drawing_token) {
            // A key has changed what these were made for.
            self.finder = AnimalFinder::new(flock);
            self.newest.fit_to_scene(flock, self.aspect);
        }
        self.previous = self.newest.clone();
        self.finder.update_camera(flock, &mut self.newest)?;
        // A step finds the bounds of the state before it, so they are moved on by one step.
        (self.bounds, self.time) = (flock.bounds()?.after(self.dt), simulation.time());
        self.newest.advance(self.dt, &self.bounds, self.aspect);
        self.moves.apply(&mut self.newest, self.time);
        Ok(())
    }

    /// The camera `blend` of the way through the last step. Past 1, it is where the camera is expected to be.
    pub fn at(&self, blend: f32) -> Camera {
        let ahead = (blend - 1.0) * self.dt;
        let mut camera = self.previous.toward(&self.newest, blend);
        if ahead > 0.0 && !camera.is_mounted() {
            camera = self.newest.clone();
            camera.advance(ahead, &self.bounds.after(ahead), self.aspect);
        }
        self.moves.apply(&mut camera, self.time + f64::from(ahead));
        camera
    }
}
