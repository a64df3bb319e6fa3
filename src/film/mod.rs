//! Runs a simulation and its camera through the frames of a film.

mod moving_camera;

pub(crate) use moving_camera::MovingCamera;

use crate::error::{Error, Result};
use crate::flock::Clock;
use crate::render::{Exposure, Picture, camera_step};
use crate::scene::{Scene, Viewpoint};
use crate::sim::Simulation;

/// The share of a frame's time that the shutter is open for: a film camera's 180 degrees.
const SHUTTER: f64 = 0.5;
/// Moments are rounded to this many parts of a step. Otherwise rounding error could put a frame just past a whole step.
const PARTS_OF_A_STEP: f64 = 4096.0;

pub(crate) struct Film {
    simulation: Simulation,
    picture: Picture,
    camera: MovingCamera,
    first_step: u32,
}

pub(crate) fn snapped(steps: f64) -> f64 {
    (steps * PARTS_OF_A_STEP).round() / PARTS_OF_A_STEP
}

impl Film {
    /// The step at which a scene's film starts, in a run that starts or resumes at `clock`.
    pub fn first_step(scene: &Scene, clock: Clock) -> u32 {
        camera_step(scene, clock).max(clock.steps)
    }

    /// Refuses to ride or highlight an animal that the run never has.
    pub fn check_subjects(simulation: &Simulation) -> Result<()> {
        let (scene, id) = (simulation.scene(), simulation.scene().camera.ride);
        let check_boid = |key: &str, id: u32| match simulation.boids()?.iter().any(|boid| boid.id == id) {
            true => Ok(()),
            false => Err(Error::scene(format!(
                "{key}: no boid has the id {id}; choose one of the {} in the run",
                scene.count()
            ))),
        };
        scene.look.highlight.map_or(Ok(()), |id| check_boid("look.highlight", id))?;
        match scene.camera.view {
            Viewpoint::Boid => check_boid("camera.ride", id),
            Viewpoint::Predator if !scene.predators.get(id as usize).is_some_and(|predator| predator.enabled) => {
                Err(Error::scene(format!(
                    "camera.ride: no predator with the id {id} is enabled; ids count from 0, and try --set \
                     predator.enabled=true"
                )))
            }
            _ => Ok(()),
        }
    }

    /// The simulation must have reached `first_step`.
    pub fn new(simulation: Simulation, picture: Picture) -> Result<Self> {
        let camera = MovingCamera::new(simulation.flock(), picture.size.aspect())?;
        Ok(Self { camera, first_step: simulation.steps(), simulation, picture })
    }

    /// The picture `moment` steps into the film, as the mean of `samples` drawings. For motion blur, `frame` is the
    /// number of steps from one frame to the next. Moments must come in order.
    pub fn shoot(&mut self, moment: f64, frame: f64, samples: u32, mut on_step: impl FnMut()) -> Result<Vec<u8>> {
        let first_step = f64::from(self.first_step);
        for index in 0..samples {
            let from_middle = (f64::from(index) + 0.5) / f64::from(samples) - 0.5;
            let step = first_step + snapped(moment + from_middle * SHUTTER * frame).max(0.0);
            while f64::from(self.simulation.steps()) < step {
                self.camera.step(&mut self.simulation)?;
                on_step();
            }
            let blend = (1.0 - (f64::from(self.simulation.steps()) - step)) as f32;
            let camera = self.camera.at(blend);
            self.picture.expose(&mut self.simulation.indexed, &camera, Exposure { blend, index, count: samples })?;
        }
        self.picture.pixels().wait()
    }

    /// Fails if any step so far was not exact.
    pub fn check_exact(&self) -> Result<()> {
        self.simulation.wait()
    }
}
