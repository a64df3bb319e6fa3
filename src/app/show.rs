//! A run on screen: its simulation, renderer, camera, clock and measures.

use super::clock::{Clock, Tick};
use super::display::Display;
use super::glide::Glide;
use super::plots::Plots;
use super::replay::Replay;
use crate::error::Result;
use crate::gpu::Peek;
use crate::render::{Camera, Cast, Exposure, Renderer, Sighting, Style};
use crate::scene::{Scene, Viewpoint};
use crate::sim::{Animal, Simulation, Survey};

pub(super) struct Show {
    pub simulation: Simulation,
    pub clock: Clock,
    /// `None` until the GPU has first said where the flock is.
    pub camera: Option<Camera>,
    pub glide: Glide,
    pub plots: Plots,
    pub replay: Replay,
    pub renderer: Renderer,
    surveys: Peek<Survey>,
    /// The newest survey to have arrived, and the time of the state that it describes.
    survey: (Survey, f64),
    awaited_time: f64,
    sightings: Peek<Sighting>,
    /// The animal that was last looked for, and the step.
    sought: Option<((Viewpoint, u32), u32)>,
}

impl Show {
    pub fn start(display: &Display, scene: &Scene, boids: Option<&[Animal]>, cast: Cast) -> Result<Self> {
        let gpu = &display.gpu;
        let simulation = Simulation::from_either(gpu, scene, boids)?;
        let mut surveys = Peek::new(gpu);
        surveys.request(gpu, &simulation.buffers.survey);
        // In software, drawing is so slow that short frames would leave no time to step.
        let longest_frame = if gpu.is_software() { 0.2 } else { 0.05 };
        Ok(Self {
            clock: Clock::new(longest_frame),
            camera: None,
            glide: Glide::default(),
            plots: Plots::new(),
            replay: Replay::new(scene, boids.is_none()),
            renderer: Renderer::new(gpu, &simulation, cast, Style::live(&scene.look, gpu), display.format),
            surveys,
            survey: Default::default(),
            awaited_time: 0.0,
            sightings: Peek::new(gpu),
            sought: None,
            simulation,
        })
    }

    /// Applies changed settings with no reset.
    pub fn edit(&mut self, display: &Display, scene: &Scene) {
        self.replay.note(self.simulation.scene(), scene, self.simulation.steps());
        self.simulation.edit(scene);
        self.camera.iter_mut().for_each(|camera| camera.restage(scene));
        let style = Style::live(&scene.look, &display.gpu);
        if style != self.renderer.style {
            let cast = self.renderer.cast.clone();
            self.renderer = Renderer::new(&display.gpu, &self.simulation, cast, style, display.format);
        }
    }

    /// Takes in the GPU's latest word on where the flock and any ridden animal are, without waiting for it.
    pub fn look_for_flock(&mut self, display: &Display) -> Result<()> {
        if let Some(survey) = self.surveys.answer(&display.gpu)? {
            self.survey = (self.simulation.accept(survey)?, self.awaited_time);
            let scene = self.simulation.scene();
            let is_at_start = scene.camera.start.is_none_or(|start| start == 0.0);
            self.camera.get_or_insert_with(|| Camera::new(scene, &survey, display.size().aspect(), is_at_start));
        }
        let Some(camera) = &mut self.camera else { return Ok(()) };
        let (gpu, animal) = (&display.gpu, (camera.view(), camera.ride));
        if let Some(sighting) = self.sightings.answer(gpu)?
            && self.sought.is_some_and(|(sought, _)| sought == animal)
        {
            camera.sight(&sighting);
        }
        let wanted = camera.view().rides().then_some((animal, self.simulation.steps()));
        if !self.sightings.is_pending() && std::mem::replace(&mut self.sought, wanted) != wanted && wanted.is_some() {
            let spotter = &self.renderer.spotter;
            gpu.submit(|encoder| spotter.record(encoder, &self.simulation, camera, 1.0));
            self.sightings.request(gpu, &spotter.sighting);
        }
        Ok(())
    }

    pub fn set_view(&mut self, view: Viewpoint) {
        self.camera.iter_mut().for_each(|camera| camera.set_view(view));
        (self.sought, self.glide) = (None, Glide::default());
    }

    /// Whether the picture may change even in a pause.
    pub fn is_unsettled(&self) -> bool {
        self.glide.is_moving() || self.sightings.is_pending()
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

    /// Takes this many steps, which may be none, and shows the newest state.
    pub fn show_step(&mut self, display: &Display, steps: u32) {
        let tick = self.clock.whole_steps(steps, self.simulation.scene().run.rate);
        self.advance(display, tick);
    }

    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        if let Some(camera) = &self.camera {
            self.renderer.record(encoder, &self.simulation, camera, Exposure::single(self.clock.blend), target);
        }
    }
}
