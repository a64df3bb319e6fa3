//! A run on screen: its simulation, renderer, camera, clock and measures.

use std::path::Path;

use glam::Vec2;

use super::clock::{Clock, Tick};
use super::glide::Glide;
use super::quality::AutoQuality;
use super::readings::Readings;
use super::replay::Replay;
use crate::error::Result;
use crate::flock::{Animal, FlockBounds, Pointer};
use crate::gpu::{CAN_WAIT, Gpu, Poller};
use crate::measure::Inspection;
use crate::render::{Camera, Exposure, FoundAnimal, Meshes, Picking, Renderer, Size, Style};
use crate::scene::{Quality, Scene, Viewpoint};
use crate::search::SearchRange;
use crate::sim::{Change, Simulation};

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
    inspections: Poller<Inspection>,
    is_inspected: bool,
    awaits_load: bool,
    picking: Option<Picking>,
    surveys: Poller<FlockBounds>,
    /// The newest survey to have arrived, and the time of the state that it describes.
    survey: (FlockBounds, f64),
    awaited_time: f64,
    sightings: Poller<FoundAnimal>,
    /// The animal that was last looked for, and the step.
    sought: Option<((Viewpoint, u32), u32)>,
    // Fields drop in order, and all that uses the device must go before it.
    pub gpu: Gpu,
}

impl Show {
    pub fn start(gpu: &Gpu, canvas: Canvas, scene: &Scene, boids: Option<&[Animal]>, meshes: Meshes) -> Result<Self> {
        // Only a first guess, which spares a software adapter the minute that it would take to find out.
        let quality = if gpu.is_software() { Quality::Low } else { Quality::High };
        Self::start_at(quality, gpu, canvas, scene, boids, meshes)
    }

    /// `quality` is the one that Auto tries first.
    fn start_at(
        quality: Quality,
        gpu: &Gpu,
        canvas: Canvas,
        scene: &Scene,
        boids: Option<&[Animal]>,
        meshes: Meshes,
    ) -> Result<Self> {
        let mut simulation = Simulation::from_either(gpu, scene, boids)?;
        // The panel tells of them.
        simulation.allow_far_animals();
        simulation.keep_trails();
        let mut surveys = Poller::default();
        surveys.request(&simulation.flock().gpu, &simulation.flock().buffers.bounds);
        // In software, drawing is so slow that short frames would leave no time to step.
        let longest_frame = if gpu.is_software() { 0.2 } else { 0.05 };
        Ok(Self {
            clock: Clock::new(longest_frame),
            camera: None,
            glide: Glide::default(),
            readings: Readings::new(),
            was_restarted: false,
            replay: Replay::new(scene, boids.is_none()),
            renderer: Renderer::new(simulation.flock(), meshes, Style::live(&scene.look, gpu, quality)),
            canvas,
            pointer: None,
            inspection: None,
            auto_quality: AutoQuality::new(quality),
            inspections: Poller::default(),
            is_inspected: false,
            awaits_load: false,
            picking: None,
            surveys,
            survey: Default::default(),
            awaited_time: 0.0,
            sightings: Poller::default(),
            sought: None,
            simulation,
            gpu: gpu.clone(),
        })
    }

    /// A scene that is refused leaves the run as it was.
    pub fn restart(&mut self, scene: &Scene, boids: Option<&[Animal]>, meshes: Meshes) -> Result<()> {
        let gpu = self.gpu.clone();
        scene.check()?;
        if self.simulation.leaves_too_little_memory_for(scene) {
            *self = Self::start_at(self.auto_quality.quality(), &gpu, self.canvas, scene, Some(&[]), meshes.clone())?;
            gpu.wait(None)?;
        }
        Self::start_at(self.auto_quality.quality(), &gpu, self.canvas, scene, boids, meshes).map(|show| *self = show)
    }

    /// Applies changed settings with no reset, or none of them. `meshes` is for models that were read afresh.
    pub fn edit(&mut self, scene: &Scene, meshes: Option<Meshes>) -> Result<()> {
        let (before, bounds) = (self.simulation.scene().clone(), self.flock());
        let change = Change::between(&before, scene);
        let has_new_meshes = meshes.is_some();
        let meshes = match meshes {
            Some(meshes) => meshes,
            None if change.meshes => Meshes::new(&self.gpu, scene)?,
            None => self.renderer.meshes.clone(),
        };
        if !CAN_WAIT && self.simulation.waits_to_edit(change) {
            let scene = Scene { camera: self.lasting_scene().camera, ..scene.clone() };
            self.restart(&scene, None, meshes)?;
            self.was_restarted = true;
            return Ok(());
        }
        self.cancel_step();
        self.simulation.edit(scene, &bounds)?;
        self.replay.note(&before, scene, self.simulation.steps());

        if change.meter {
            self.readings.renew();
        }
        if change.frame_time {
            self.auto_quality.forget();
        }
        let style = Style::live(&scene.look, &self.gpu, self.auto_quality.quality());
        if change.renderer || has_new_meshes || style != self.renderer.style {
            self.renderer = Renderer::new(self.simulation.flock(), meshes, style);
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
    pub fn cancel_step(&mut self) {
        if self.simulation.cancel_step() && self.simulation.scene().has_turnover() {
            self.replay.give_up();
        }
    }

    /// Whether the plots, the groups' colors and the highlight can be had within a frame.
    pub fn can_search(&self) -> bool {
        !self.simulation.is_in_mid_step()
            && SearchRange::ALL.into_iter().all(|reach| self.simulation.indexed.scheduler.workload.is_sparse(reach))
    }

    /// Takes the measures that are due. Returns whether another frame is needed for them.
    pub fn measure(&mut self, paused: bool) -> Result<bool> {
        Ok(self.can_search() && self.readings.update(&mut self.simulation, paused)?)
    }

    /// What a dense clump does to the run, if there is one.
    pub fn crowding(&self) -> Option<String> {
        let why = [SearchRange::Neighbors, SearchRange::Groups]
            .into_iter()
            .find_map(|reach| self.simulation.indexed.scheduler.workload.why_slow(reach))?;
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
            self.simulation.flock().origin,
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
            Picking::start(self.simulation.flock(), camera.ray(place), PICK_SLACK * camera.picture_height())
        });
    }

    /// Takes in the GPU's latest word on the flock and on single animals, without waiting for it.
    pub fn listen(&mut self) -> Result<()> {
        let can_ask = !self.simulation.is_in_mid_step();
        self.awaits_load = self.simulation.indexed.learn_density(can_ask)?;
        if let Some(survey) = self.surveys.answer()? {
            self.survey = (survey, self.awaited_time);
            let scene = self.simulation.scene();
            let is_at_start = scene.camera.start.is_none_or(|start| start == 0.0);
            self.camera.get_or_insert_with(|| {
                Camera::new(scene, self.simulation.flock().origin, &survey, self.canvas.size.aspect(), is_at_start)
            });
        }
        if let Some(id) = self.picking.as_mut().map(|picking| picking.answer()).transpose()?.flatten() {
            let mut scene = self.simulation.scene().clone();
            (scene.look.highlight, self.picking) = (id, None);
            self.edit(&scene, None)?;
        }
        let newest = self.inspections.answer()?.or(self.inspection);
        self.inspection = newest.filter(|inspection| Some(inspection.id) == self.simulation.scene().look.highlight);
        self.look_for_mount()
    }

    fn look_for_mount(&mut self) -> Result<()> {
        let Some(camera) = &mut self.camera else { return Ok(()) };
        let (gpu, animal) = (&self.gpu, (camera.view(), camera.ride));
        if let Some(sighting) = self.sightings.answer()?
            && self.sought.is_some_and(|(sought, _)| sought == animal)
        {
            camera.follow_animal(&sighting);
        }
        let wanted = camera.view().rides().then_some((animal, self.simulation.steps()));
        if !self.sightings.is_pending() && std::mem::replace(&mut self.sought, wanted) != wanted && wanted.is_some() {
            let finder = &self.renderer.finder;
            gpu.submit(|encoder| finder.record(encoder, self.simulation.flock(), camera, 1.0));
            self.sightings.request(gpu, &finder.found);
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
    pub fn flock(&self) -> FlockBounds {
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
            self.renderer = Renderer::new(self.simulation.flock(), self.renderer.meshes.clone(), style);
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
            self.simulation.set_pointer(self.pointer.unwrap_or_default());
            self.simulation.step_without_waiting(tick.steps)?;
            if !self.simulation.indexed.scheduler.workload.is_sparse(SearchRange::Neighbors) {
                self.clock.blend = 1.0;
            }
            self.is_inspected = false;
            if !self.surveys.is_pending() {
                self.surveys.request(&self.simulation.flock().gpu, &self.simulation.flock().buffers.bounds);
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
        if can_search && Renderer::needs_search(self.simulation.scene()) {
            self.renderer.search(&mut self.simulation.indexed.search_drawn()?)?;
        }
        self.gpu.submit(|encoder| {
            self.renderer.record(encoder, self.simulation.flock(), camera, Exposure::single(self.clock.blend), target);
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
