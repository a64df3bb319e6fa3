//! Runs a simulation and its camera through the frames of a film.

mod filmed_run;
mod looping;
mod moving_camera;

pub(crate) use filmed_run::snapped;
pub(crate) use looping::check_loop;
pub(crate) use moving_camera::MovingCamera;

use self::filmed_run::FilmedRun;
use self::looping::Loop;
use crate::error::{Error, Result};
use crate::flock::Clock;
use crate::render::{Camera, Exposure, Meshes, Passes, Picture, Size, Style, camera_step};
use crate::scene::{Scene, Viewpoint};
use crate::search::IndexedFlock;
use crate::sim::Simulation;

/// The share of a frame's time that the shutter is open for: a film camera's 180 degrees.
const SHUTTER: f64 = 0.5;
/// The exposures of a picture with depth of field, unless the user says.
pub(crate) const LENS_SAMPLES: u32 = 32;

/// How each frame is taken.
#[derive(Clone, Copy)]
pub(crate) struct Shooting {
    pub size: Size,
    pub style: Style,
    /// The steps from one frame to the next.
    pub frame: f64,
    /// How many drawings a frame is the mean of.
    pub samples: u32,
    pub has_motion_blur: bool,
    pub has_passes: bool,
}

enum Subject {
    Run(Box<FilmedRun>),
    Loop(Box<Loop>),
}

pub(crate) struct Film {
    /// The last frame.
    pub picture: Picture,
    subject: Subject,
    shooting: Shooting,
}

impl Film {
    /// The step at which a scene's film starts, in a run that starts or resumes at `clock`.
    pub fn first_step(scene: &Scene, clock: Clock) -> u32 {
        camera_step(scene, clock).max(clock.steps)
    }

    /// How many frames a film of this length has. The last is one frame before its end.
    pub fn frames_in(seconds: f64, fps: f64) -> u32 {
        (seconds * fps).round().max(1.0) as u32
    }

    /// Refuses to ride or highlight an animal that the run never has.
    pub fn check_subjects(simulation: &Simulation) -> Result<()> {
        let (scene, id) = (&simulation.scene().with_keyed_features(), simulation.scene().camera.ride);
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
    pub fn new(simulation: Simulation, meshes: Meshes, shooting: Shooting) -> Result<Self> {
        let picture = Picture::in_style(simulation.flock(), meshes, shooting.size, shooting.style)?;
        Ok(Self {
            picture,
            subject: Subject::Run(FilmedRun::new(simulation, shooting.size.aspect())?.into()),
            shooting,
        })
    }

    /// A film of so many frames whose end runs into its start. It takes the same run twice, as `new` takes it once.
    pub fn looping([one, other]: [Simulation; 2], meshes: Meshes, shooting: Shooting, frames: u32) -> Result<Self> {
        let filmed = |simulation: Simulation| FilmedRun::new(simulation, shooting.size.aspect());
        let looped = Loop::new([filmed(one)?, filmed(other)?], f64::from(frames) * shooting.frame, shooting.frame)?;
        let picture = Picture::in_style(&looped.shown.flock, meshes, shooting.size, shooting.style)?;
        Ok(Self { picture, subject: Subject::Loop(looped.into()), shooting })
    }

    /// The steps that it takes to reach a moment. `looped` is the length of a film that loops, in steps.
    pub fn steps_to(moment: f64, looped: Option<f64>) -> u32 {
        looped.map_or(moment, |length| Loop::steps_to(moment, length)).ceil() as u32
    }

    /// Draws the picture `moment` steps into the film, and gives any passes. Moments must come in order.
    pub fn shoot(&mut self, moment: f64, on_step: &mut dyn FnMut()) -> Result<Option<Passes>> {
        let Shooting { frame, samples, has_motion_blur, has_passes, .. } = self.shooting;
        let mut passes = None;
        for index in 0..samples {
            if has_passes && index == samples / 2 {
                passes = Some(self.draw_at(moment, on_step, |picture, indexed, cameras, blend| {
                    let seconds = (frame / f64::from(indexed.flock.scene.run.rate)) as f32;
                    picture
                        .passes(&indexed.flock, &cameras[0], blend)
                        .wait(cameras.each_ref().map(Camera::shot), seconds)
                })?);
            }
            let from_middle = (f64::from(index) + 0.5) / f64::from(samples) - 0.5;
            let moment = if has_motion_blur { moment + from_middle * SHUTTER * frame } else { moment };
            self.draw_at(moment, on_step, |picture, indexed, [camera, _], blend| {
                picture.expose(indexed, camera, Exposure { blend, index, count: samples })
            })?;
        }
        Ok(passes)
    }

    /// Calls `draw` with the flock at a moment, the camera then and a frame later, and how far through the last step it is.
    fn draw_at<T>(
        &mut self,
        moment: f64,
        on_step: &mut dyn FnMut(),
        draw: impl FnOnce(&mut Picture, &mut IndexedFlock, &[Camera; 2], f32) -> Result<T>,
    ) -> Result<T> {
        match &mut self.subject {
            Subject::Run(run) => {
                let blend = run.reach(moment, on_step)?;
                if run.simulation.take_keyed_change().renderer {
                    self.picture.renew(run.simulation.flock());
                }
                let cameras = [blend, blend + self.shooting.frame as f32].map(|blend| run.camera.at(blend));
                run.simulation.draw_at(blend, |indexed| draw(&mut self.picture, indexed, &cameras, blend))
            }
            Subject::Loop(looped) => {
                let cameras = looped.show(moment, on_step)?;
                draw(&mut self.picture, &mut looped.shown, &cameras, 1.0)
            }
        }
    }

    /// Fails if any step so far was not exact.
    pub fn check_exact(&self) -> Result<()> {
        match &self.subject {
            Subject::Run(run) => run.simulation.wait(),
            Subject::Loop(looped) => looped.check_exact(),
        }
    }
}
