//! A run on screen: its simulation, renderer, camera, clock and measures.

use std::path::Path;

use glam::Vec2;

use super::clock::{Clock, Tick};
use super::glide::Glide;
use super::quality::AutoQuality;
use super::readings::Readings;
use super::replay::Replay;
use crate::error::Result;
use crate::gpu::{CAN_WAIT, Gpu, Peek, Reach};
use crate::measure::Inspection;
use crate::render::{Camera, Cast, Exposure, Picking, Renderer, Sighting, Size, Style};
use crate::scene::{Quality, Scene, Viewpoint};
use crate::sim::{Animal, Pointer, Simulation, Survey};

/// A click picks a boid within this share of the picture's height.
const PICK_SLACK: f32 = 0.03;

/// What a run is shown on.
#[derive(Clone, Copy)]
pub(super) struct Canvas {
    pub size: Size,
    /// Whether a command with no window would pick this adapter by itself.
    pub is_first_adapter: bool,
    /// Whether a file can be dropped on it.
    pub takes_drops: bool,
}

pub(super) struct Show {
    pub simulation: Simulation,
    pub clock: Clock,
    /// `None` until the GPU has first said where the flock is.
    pub camera: Option<Camera>,
    pub glide: Glide,
    pub readings: Readings,
    /// Whether an edit had to start the run again.
    pub was_restarted: bool,
    pub replay: Replay,
    pub renderer: Renderer,
    pub canvas: Canvas,
    pub pointer: Option<Pointer>,
    /// The newest word on the highlighted boid.
    pub inspection: Option<Inspection>,
    auto_quality: AutoQuality,
    inspections: Peek<Inspection>,
    is_inspected: bool,
    awaits_load: bool,
    picking: Option<Picking>,
    surveys: Peek<Survey>,
    /// The newest survey to have arrived, and the time of the state that it describes.
    survey: (Survey, f64),
    awaited_time: f64,
    sightings: Peek<Sighting>,
    /// The animal that was last looked for, and the step.
    sought: Option<((Viewpoint, u32), u32)>,
    // Fields drop in order, and all that uses the device must go before it.
    pub gpu: Gpu,
}

impl Show {
    pub fn start(gpu: &Gpu, canvas: Canvas, scene: &Scene, boids: Option<&[Animal]>, cast: Cast) -> Result<Self> {
        // Only a first guess, which spares a software adapter the minute that it would take to find out.
        let quality = if gpu.is_software() { Quality::Low } else { Quality::High };
        Self::start_at(quality, gpu, canvas, scene, boids, cast)
    }

    /// `quality` is the one that Auto tries first.
    fn start_at(
        quality: Quality,
        gpu: &Gpu,
        canvas: Canvas,
        scene: &Scene,
        boids: Option<&[Animal]>,
        cast: Cast,
    ) -> Result<Self> {
        let mut simulation = Simulation::from_either(gpu, scene, boids)?;
        // The panel tells of them.
        simulation.allow_far_animals();
        simulation.keep_history();
        let mut surveys = Peek::new(gpu);
        surveys.request(gpu, &simulation.buffers.survey);
        // In software, drawing is so slow that short frames would leave no time to step.
        let longest_frame = if gpu.is_software() { 0.2 } else { 0.05 };
        Ok(Self {
            clock: Clock::new(longest_frame),
            camera: None,
            glide: Glide::default(),
            readings: Readings::new(),
            was_restarted: false,
            replay: Replay::new(scene, boids.is_none()),
            renderer: Renderer::new(gpu, &simulation, cast, Style::live(&scene.look, gpu, quality)),
            canvas,
            pointer: None,
            inspection: None,
            auto_quality: AutoQuality::new(quality),
            inspections: Peek::new(gpu),
            is_inspected: false,
            awaits_load: false,
            picking: None,
            surveys,
            survey: Default::default(),
            awaited_time: 0.0,
            sightings: Peek::new(gpu),
            sought: None,
            simulation,
            gpu: gpu.clone(),
        })
    }

    /// A scene that is refused leaves the run as it was.
    pub fn restart(&mut self, scene: &Scene, boids: Option<&[Animal]>, cast: Cast) -> Result<()> {
        let gpu = self.gpu.clone();
        scene.check()?;
        if self.simulation.crowds_out(scene) {
            *self = Self::start_at(self.auto_quality.quality(), &gpu, self.canvas, scene, Some(&[]), cast.clone())?;
            gpu.wait(None)?;
        }
        Self::start_at(self.auto_quality.quality(), &gpu, self.canvas, scene, boids, cast).map(|show| *self = show)
    }

    /// Applies changed settings with no reset, or none of them. `cast` is for models that were read afresh.
    pub fn edit(&mut self, scene: &Scene, cast: Option<Cast>) -> Result<()> {
        let (before, flock) = (self.simulation.scene().clone(), self.flock());
        let is_redressed = cast.is_none() && !Cast::is_shared([&before, scene]);
        let cast = is_redressed.then(|| Cast::new(&self.gpu, scene)).transpose()?.or(cast);
        if !CAN_WAIT && self.simulation.waits_to_edit(scene) {
            let scene = Scene { camera: self.lasting_scene().camera, ..scene.clone() };
            self.restart(&scene, None, cast.unwrap_or_else(|| self.renderer.cast.clone()))?;
            self.was_restarted = true;
            return Ok(());
        }
        self.give_up_step();
        let is_recast = self.simulation.edit(scene, &flock)?;
        self.replay.note(&before, scene, self.simulation.steps());

        let is_regrouped = is_recast || (&before.measures, &before.world) != (&scene.measures, &scene.world);
        if is_regrouped || (before.evolution.enabled, before.has_flow()) != (scene.evolution.enabled, scene.has_flow())
        {
            self.readings.renew();
        }
        if is_recast || before.look != scene.look {
            self.auto_quality.forget();
        }
        let style = Style::live(&scene.look, &self.gpu, self.auto_quality.quality());
        if is_regrouped || before.look.color_by != scene.look.color_by || cast.is_some() || style != self.renderer.style
        {
            let cast = cast.unwrap_or_else(|| self.renderer.cast.clone());
            self.renderer = Renderer::new(&self.gpu, &self.simulation, cast, style);
        }
        self.resize(self.canvas.size);
        (self.is_inspected, self.sought) = (false, None);
        Ok(())
    }

    /// With the view as it is, for a run from the seed.
    pub fn lasting_scene(&self) -> Scene {
        let mut scene = self.simulation.scene().clone();
        scene.anchor_models(Path::new(""));
        scene.camera = self.camera.as_ref().map_or(scene.camera, Camera::lasting_settings);
        scene
    }

    /// For what needs the boids all at one step.
    pub fn give_up_step(&mut self) {
        if self.simulation.give_up_step() && self.simulation.scene().is_mortal() {
            self.replay.give_up();
        }
    }

    /// Whether the plots, the groups' colors and the highlight can be had within a frame.
    pub fn can_search(&self) -> bool {
        !self.simulation.is_in_mid_step() && Reach::ALL.into_iter().all(|reach| self.simulation.is_sparse(reach))
    }

    /// Takes the measures that are due. Returns whether another frame is needed for them.
    pub fn measure(&mut self, paused: bool) -> Result<bool> {
        Ok(self.can_search() && self.readings.update(&self.gpu, &mut self.simulation, paused)?)
    }

    /// What a dense clump does to the run, if there is one.
    pub fn crowding(&self) -> Option<String> {
        let why = [Reach::Neighbors, Reach::Groups].into_iter().find_map(|reach| self.simulation.crowding(reach))?;
        Some(why + if self.can_search() { "" } else { " Until then there are no plots, group colors or highlight." })
    }

    /// Says so once an animal has gone too far to be moved right.
    pub fn too_far(&self) -> Option<String> {
        (self.survey.0.is_too_far != 0)
            .then(|| "An animal has gone so far that its steps are rounded. Reset, or lower the rate.".into())
    }

    /// As the scene has it.
    pub fn place_camera(&mut self) {
        let placed = Camera::new(
            self.simulation.scene(),
            self.simulation.origin,
            &self.flock(),
            self.canvas.size.aspect(),
            false,
        );
        self.camera = self.camera.take().and(Some(placed));
    }

    pub fn resize(&mut self, size: Size) {
        if std::mem::replace(&mut self.canvas.size, size) != size {
            self.auto_quality.forget();
        }
        self.camera.iter_mut().for_each(|camera| camera.restage(self.simulation.scene(), size.aspect()));
    }

    /// Highlights the boid at a place in the picture, or none, once the GPU has found it.
    pub fn pick(&mut self, place: Vec2) {
        self.picking = self.camera.as_ref().map(|camera| {
            Picking::start(&self.gpu, &self.simulation, camera.ray(place), PICK_SLACK * camera.picture_height())
        });
    }

    /// Takes in the GPU's latest word on the flock and on single animals, without waiting for it.
    pub fn listen(&mut self) -> Result<()> {
        self.awaits_load = self.simulation.learn_load()?;
        if let Some(survey) = self.surveys.answer(&self.gpu)? {
            self.survey = (survey.unless_cut_short(&self.gpu)?, self.awaited_time);
            let scene = self.simulation.scene();
            let is_at_start = scene.camera.start.is_none_or(|start| start == 0.0);
            self.camera.get_or_insert_with(|| {
                Camera::new(scene, self.simulation.origin, &survey, self.canvas.size.aspect(), is_at_start)
            });
        }
        if let Some(id) = self.picking.as_mut().map(|picking| picking.answer(&self.gpu)).transpose()?.flatten() {
            let mut scene = self.simulation.scene().clone();
            (scene.look.highlight, self.picking) = (id, None);
            self.edit(&scene, None)?;
        }
        let newest = self.inspections.answer(&self.gpu)?.or(self.inspection);
        self.inspection = newest.filter(|inspection| Some(inspection.id) == self.simulation.scene().look.highlight);
        self.look_for_mount()
    }

    fn look_for_mount(&mut self) -> Result<()> {
        let Some(camera) = &mut self.camera else { return Ok(()) };
        let (gpu, animal) = (&self.gpu, (camera.view(), camera.ride));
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
        let awaits_answer = self.sightings.is_pending() || self.inspections.is_pending() || self.picking.is_some();
        self.glide.is_moving() || awaits_answer || self.awaits_load || self.simulation.is_in_mid_step()
    }

    fn step_seconds(&self) -> f64 {
        1.0 / f64::from(self.simulation.scene().run.rate)
    }

    /// The flock at the moment that is drawn.
    pub fn flock(&self) -> Survey {
        let drawn_time = self.simulation.time() - f64::from(1.0 - self.clock.blend) * self.step_seconds();
        self.survey.0.after((drawn_time - self.survey.1) as f32)
    }

    /// Takes in how long a frame took, and changes the quality if that calls for it.
    fn suit_quality(&mut self, wall_seconds: f32) {
        let look = &self.simulation.scene().look;
        if look.quality != Quality::Auto {
            return;
        }
        self.auto_quality.note_frame(wall_seconds);
        let style = Style::live(look, &self.gpu, self.auto_quality.quality());
        if style != self.renderer.style {
            self.renderer = Renderer::new(&self.gpu, &self.simulation, self.renderer.cast.clone(), style);
            (self.is_inspected, self.sought) = (false, None);
        }
    }

    pub fn pass(&mut self, wall_seconds: f32) -> Result<()> {
        self.suit_quality(wall_seconds);
        let (rate, tempo) = (self.simulation.scene().run.rate as f32, self.simulation.scene().look.tempo);
        let hurried = (rate * tempo).round().max(1.0);
        let tick = self.clock.advance(wall_seconds, hurried as u32);
        self.advance(Tick { seconds: tick.seconds * hurried / rate, ..tick })
    }

    /// Takes this many steps, which may be none, and shows the newest state.
    pub fn show_step(&mut self, steps: u32) -> Result<()> {
        let tick = self.clock.whole_steps(steps, self.simulation.scene().run.rate);
        self.advance(tick)
    }

    /// A dense clump's step takes many frames, and those that are due meanwhile are not owed.
    pub fn advance(&mut self, tick: Tick) -> Result<()> {
        if tick.steps > 0 || self.simulation.is_in_mid_step() {
            if self.pointer.is_some() {
                self.replay.give_up();
            }
            self.simulation.point(self.pointer.unwrap_or_default());
            self.simulation.step_without_waiting(tick.steps)?;
            if !self.simulation.is_sparse(Reach::Neighbors) {
                self.clock.blend = 1.0;
            }
            self.is_inspected = false;
            if !self.surveys.is_pending() {
                self.surveys.request(&self.gpu, &self.simulation.buffers.survey);
                self.awaited_time = self.simulation.time() - self.step_seconds();
            }
        }
        let flock = self.flock();
        if let Some(camera) = &mut self.camera {
            camera.advance(tick.seconds, &flock, self.canvas.size.aspect());
        }
        Ok(())
    }

    /// `then` adds to the same submission.
    pub fn draw(&mut self, target: &wgpu::TextureView, then: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let can_search = self.can_search();
        let Some(camera) = &self.camera else { return Ok(()) };
        if can_search {
            self.renderer.search(&mut self.simulation)?;
        }
        self.gpu.submit(|encoder| {
            self.renderer.record(encoder, &self.simulation, camera, Exposure::single(self.clock.blend), target);
            then(encoder);
        });
        let is_due = self.simulation.scene().look.highlight.is_some() && can_search && !self.is_inspected;
        if let Some(inspector) = self.renderer.inspector.as_ref().filter(|_| is_due && !self.inspections.is_pending()) {
            self.inspections.request(&self.gpu, &inspector.inspection);
            self.is_inspected = true;
        }
        Ok(())
    }
}
