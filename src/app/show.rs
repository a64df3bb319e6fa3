//! A run on screen: its simulation, renderer, camera, clock and measures.

use super::clock::{Clock, Tick};
use super::display::Display;
use super::plots::Plots;
use crate::error::Result;
use crate::gpu::Peek;
use crate::measure::Meter;
use crate::render::{Camera, Renderer};
use crate::scene::Scene;
use crate::sim::{Animal, Simulation, Survey};

pub(super) struct Show {
    pub simulation: Simulation,
    pub clock: Clock,
    /// `None` until the GPU has first said where the flock is.
    pub camera: Option<Camera>,
    pub plots: Plots,
    renderer: Renderer,
    surveys: Peek<Survey>,
    /// The newest survey to have arrived, and the time of the state that it describes.
    survey: (Survey, f64),
    awaited_time: f64,
}

impl Show {
    pub fn start(display: &Display, scene: &Scene, boids: Option<&[Animal]>) -> Result<Self> {
        let gpu = &display.gpu;
        let simulation = Simulation::from_either(gpu, scene, boids)?;
        let renderer = Renderer::new(gpu, &simulation, display.format);
        let plots = Plots::new(Meter::new(gpu, &simulation));
        let mut surveys = Peek::new(gpu);
        surveys.request(gpu, &simulation.buffers.survey);
        // In software, drawing is so slow that short frames would leave no time to step.
        let longest_frame = if gpu.is_software() { 0.2 } else { 0.05 };
        let (clock, survey) = (Clock::new(longest_frame), Default::default());
        Ok(Self { simulation, clock, camera: None, plots, renderer, surveys, survey, awaited_time: 0.0 })
    }

    /// Applies changed settings with no reset.
    pub fn edit(&mut self, display: &Display, scene: &Scene) {
        let relit = scene.look.backdrop != self.simulation.scene().look.backdrop;
        self.simulation.edit(scene);
        if relit {
            self.renderer = Renderer::new(&display.gpu, &self.simulation, display.format);
        }
    }

    /// Takes in the GPU's latest word on where the flock is, without waiting for it.
    pub fn look_for_flock(&mut self, display: &Display) -> Result<()> {
        if let Some(survey) = self.surveys.answer(&display.gpu)? {
            self.survey = (self.simulation.accept(survey)?, self.awaited_time);
            self.camera.get_or_insert_with(|| Camera::new(self.simulation.scene(), &survey, display.size().aspect()));
        }
        Ok(())
    }

    fn step_seconds(&self) -> f64 {
        1.0 / f64::from(self.simulation.scene().run.rate)
    }

    /// The flock at the moment that is drawn.
    pub fn flock(&self) -> Survey {
        let drawn_time = self.simulation.time() - f64::from(1.0 - self.clock.blend) * self.step_seconds();
        self.survey.0.after((drawn_time - self.survey.1) as f32)
    }

    pub fn advance(&mut self, display: &Display, tick: Tick) {
        if tick.steps > 0 {
            self.simulation.submit_steps(tick.steps).for_each(drop);
            if !self.surveys.is_pending() {
                self.surveys.request(&display.gpu, &self.simulation.buffers.survey);
                self.awaited_time = self.simulation.time() - self.step_seconds();
            }
        }
        let flock = self.flock();
        if let Some(camera) = &mut self.camera {
            camera.advance(tick.seconds, &flock, display.size().aspect());
        }
    }

    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        if let Some(camera) = &self.camera {
            self.renderer.record(encoder, &self.simulation, camera, self.clock.blend, target);
        }
    }
}
