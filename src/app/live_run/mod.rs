//! The run on screen: a simulation that keeps pace with the wall clock, and what draws and watches it.

mod bounds;
mod drawing;
mod highlight;
mod ride;

use std::path::Path;

use glam::Vec2;

use self::bounds::BoundsTracker;
use self::drawing::Drawing;
use self::highlight::Highlight;
use self::ride::RideTracker;
use super::canvas::Canvas;
use super::clock::{Clock, Tick};
use super::easing::CameraEasing;
use super::history::MeasureHistory;
use super::replay::Replay;
use crate::error::Result;
use crate::flock::{Animal, FlockBounds, Pointer};
use crate::gpu::{CAN_WAIT, Gpu};
use crate::measure::Inspection;
use crate::render::{Camera, Exposure, Meshes, Renderer, Size};
use crate::scene::{Quality, Scene, Viewpoint};
use crate::search::SearchRange;
use crate::sim::{Change, Simulation};

pub(super) struct LiveRun {
    pub simulation: Simulation,
    pub clock: Clock,
    /// `None` until the flock's first bounds have been read back.
    pub camera: Option<Camera>,
    pub easing: CameraEasing,
    pub history: MeasureHistory,
    /// Whether an edit had to start the run again.
    pub was_restarted: bool,
    pub replay: Replay,
    pub canvas: Canvas,
    pub pointer: Option<Pointer>,
    drawing: Drawing,
    highlight: Highlight,
    bounds: BoundsTracker,
    ride: RideTracker,
    /// Whether the search's scheduler has yet to learn how dense the flock is.
    awaits_density: bool,
    // Fields drop in order, so this one is last: everything that uses the device must be dropped before the device.
    pub gpu: Gpu,
}

impl LiveRun {
    pub fn start(gpu: &Gpu, canvas: Canvas, scene: &Scene, boids: Option<&[Animal]>, meshes: Meshes) -> Result<Self> {
        // A software adapter would take a minute to work its way down from high quality.
        let quality = if gpu.is_software() { Quality::Low } else { Quality::High };
        Self::start_at(quality, gpu, canvas, scene, boids, meshes)
    }

    /// `quality` is the quality that Auto tries first.
    fn start_at(
        quality: Quality,
        gpu: &Gpu,
        canvas: Canvas,
        scene: &Scene,
        boids: Option<&[Animal]>,
        meshes: Meshes,
    ) -> Result<Self> {
        let mut simulation = Simulation::from_either(gpu, scene, boids)?;
        // The panel warns of far animals instead.
        simulation.allow_far_animals();
        simulation.keep_trails();
        let mut bounds = BoundsTracker::default();
        bounds.request(simulation.flock(), 0.0);
        // A software adapter draws so slowly that short frames would leave no time to step.
        let longest_frame = if gpu.is_software() { 0.2 } else { 0.05 };
        Ok(Self {
            clock: Clock::new(longest_frame),
            camera: None,
            easing: CameraEasing::default(),
            history: MeasureHistory::new(),
            was_restarted: false,
            replay: Replay::new(scene, boids.is_none()),
            canvas,
            pointer: None,
            drawing: Drawing::new(simulation.flock(), meshes, quality),
            highlight: Highlight::default(),
            bounds,
            ride: RideTracker::default(),
            awaits_density: false,
            simulation,
            gpu: gpu.clone(),
        })
    }

    /// A scene that is refused leaves the run as it was.
    pub fn restart(&mut self, scene: &Scene, boids: Option<&[Animal]>, meshes: Meshes) -> Result<()> {
        let (gpu, quality) = (self.gpu.clone(), self.drawing.auto_quality.quality());
        scene.check()?;
        if self.simulation.leaves_too_little_memory_for(scene) {
            // An empty run takes this one's place first, which frees the memory.
            *self = Self::start_at(quality, &gpu, self.canvas, scene, Some(&[]), meshes.clone())?;
            gpu.wait(None)?;
        }
        *self = Self::start_at(quality, &gpu, self.canvas, scene, boids, meshes)?;
        Ok(())
    }

    /// Applies a changed scene with no reset. A scene that is refused changes nothing. Give `reloaded_meshes` when the
    /// models' files have been read again, since those may have changed though the scene has not.
    pub fn edit(&mut self, scene: &Scene, reloaded_meshes: Option<Meshes>) -> Result<()> {
        let (before, bounds) = (self.simulation.scene().clone(), self.bounds());
        let mut change = Change::between(&before, scene);
        change.renderer |= reloaded_meshes.is_some();
        let meshes = match reloaded_meshes {
            Some(meshes) => meshes,
            None if change.meshes => Meshes::new(&self.gpu, scene)?,
            None => self.meshes(),
        };
        // A browser cannot wait for the GPU, so there such an edit starts the run again.
        if !CAN_WAIT && self.simulation.waits_to_edit(change) {
            let scene = Scene { camera: self.scene_for_new_run().camera, ..scene.clone() };
            self.restart(&scene, None, meshes)?;
            self.was_restarted = true;
            return Ok(());
        }
        self.cancel_step();
        self.simulation.edit(scene, &bounds)?;
        self.replay.record_edit(&before, scene, self.simulation.steps());

        if change.meter {
            self.history.discard_meter();
        }
        self.drawing.apply(self.simulation.flock(), change, meshes);
        self.fit_camera();
        self.highlight.invalidate();
        self.ride.invalidate();
        Ok(())
    }

    /// The present scene and view, in a form that suits another run from the seed.
    pub fn scene_for_new_run(&self) -> Scene {
        let mut scene = self.simulation.scene().clone();
        scene.anchor_models(Path::new(""));
        if let Some(camera) = &self.camera {
            scene.camera = camera.settings_for_new_run();
        }
        scene
    }

    pub fn meshes(&self) -> Meshes {
        self.drawing.renderer.meshes.clone()
    }

    /// Undoes a partly submitted step, so that all boids are at the same step.
    pub fn cancel_step(&mut self) {
        // The step's deaths and births are not undone, so the run no longer follows from its seed.
        if self.simulation.cancel_step() && self.simulation.scene().has_turnover() {
            self.replay.give_up();
        }
    }

    /// Whether the searches for the plots, the groups' colors and the highlight can finish within a frame.
    fn can_search(&self) -> bool {
        !self.simulation.is_in_mid_step() && SearchRange::ALL.into_iter().all(|range| self.is_known_quick(range))
    }

    fn is_known_quick(&self, range: SearchRange) -> bool {
        self.simulation.indexed.scheduler.workload.is_known_quick(range)
    }

    /// Takes the measures that are due. Returns whether another frame is needed for them.
    pub fn measure(&mut self, paused: bool) -> Result<bool> {
        Ok(self.can_search() && self.history.update(&mut self.simulation, paused)?)
    }

    /// What to tell the user, if a dense clump is slowing the run.
    pub fn density_warning(&self) -> Option<String> {
        let workload = &self.simulation.indexed.scheduler.workload;
        let why = workload.why_slow(SearchRange::Neighbors).or_else(|| workload.why_slow(SearchRange::Groups))?;
        Some(why + if self.can_search() { "" } else { " Until then there are no plots, group colors or highlight." })
    }

    /// What to tell the user, if an animal has gone too far away to be moved accurately.
    pub fn distance_warning(&self) -> Option<String> {
        let warning = "An animal has gone so far that its steps are rounded. Reset, or lower the rate.";
        self.bounds.is_too_far().then(|| warning.into())
    }

    /// Puts the camera where the scene's settings say.
    pub fn reset_camera(&mut self) {
        if self.camera.is_some() {
            self.camera = Some(self.new_camera(&self.bounds(), false));
        }
    }

    fn new_camera(&self, bounds: &FlockBounds, is_at_start: bool) -> Camera {
        let flock = self.simulation.flock();
        Camera::new(&flock.scene, flock.origin, bounds, self.canvas.size.aspect(), is_at_start)
    }

    fn fit_camera(&mut self) {
        if let Some(camera) = &mut self.camera {
            camera.fit_to_scene(self.simulation.scene(), self.canvas.size.aspect());
        }
    }

    pub fn set_view(&mut self, view: Viewpoint) {
        if let Some(camera) = &mut self.camera {
            camera.set_view(view);
        }
        self.ride.invalidate();
        self.easing = CameraEasing::default();
    }

    pub fn resize(&mut self, size: Size) {
        if size != self.canvas.size {
            self.canvas.size = size;
            self.drawing.auto_quality.forget_frame_times();
        }
        self.fit_camera();
    }

    /// Highlights the boid at a place in the picture, once the GPU has found it. A miss clears the highlight.
    pub fn pick(&mut self, place: Vec2) {
        if let Some(camera) = &self.camera {
            self.highlight.start_pick(self.simulation.flock(), camera, place);
        }
    }

    /// The latest that has been read back about the highlighted boid.
    pub fn inspection(&self) -> Option<&Inspection> {
        self.highlight.inspection()
    }

    /// Takes in whatever has been read back from the GPU since the last call, and never waits. It may also ask the GPU
    /// how dense the flock is, and it highlights a boid that a click has found.
    pub fn poll(&mut self) -> Result<()> {
        let can_ask = !self.simulation.is_in_mid_step();
        self.awaits_density = self.simulation.indexed.learn_density(can_ask)?;
        if let Some(bounds) = self.bounds.poll()?
            && self.camera.is_none()
        {
            let is_at_start = self.simulation.scene().camera.start.is_none_or(|start| start == 0.0);
            self.camera = Some(self.new_camera(&bounds, is_at_start));
        }
        if let Some(picked) = self.highlight.poll_pick()? {
            let mut scene = self.simulation.scene().clone();
            scene.look.highlight = picked;
            self.edit(&scene, None)?;
        }
        self.highlight.poll_inspection(self.simulation.flock())?;
        if let Some(camera) = &mut self.camera {
            self.ride.poll(self.simulation.flock(), &self.drawing.renderer, camera)?;
        }
        Ok(())
    }

    /// Whether the picture may change even while the run is paused.
    pub fn needs_another_frame(&self) -> bool {
        let awaits_gpu = self.ride.is_pending() || self.highlight.is_pending() || self.awaits_density;
        awaits_gpu || self.easing.is_moving() || self.simulation.is_in_mid_step()
    }

    fn step_seconds(&self) -> f64 {
        1.0 / f64::from(self.simulation.scene().run.rate)
    }

    /// The flock's bounds at the moment that is drawn.
    pub fn bounds(&self) -> FlockBounds {
        self.bounds.at(self.simulation.time() - f64::from(1.0 - self.clock.blend) * self.step_seconds())
    }

    /// Takes the steps that are due after a frame of this length.
    pub fn advance_by_wall_time(&mut self, wall_seconds: f32) -> Result<()> {
        if self.drawing.adapt_quality(self.simulation.flock(), wall_seconds) {
            self.highlight.invalidate();
            self.ride.invalidate();
        }
        let (rate, tempo) = (self.simulation.scene().run.rate as f32, self.simulation.scene().look.tempo);
        let steps_per_wall_second = (rate * tempo).round().max(1.0);
        let tick = self.clock.advance(wall_seconds, steps_per_wall_second as u32);
        self.advance(Tick { seconds: tick.seconds * steps_per_wall_second / rate, ..tick })
    }

    /// Takes this many steps, which may be none, and shows the newest state.
    pub fn take_steps(&mut self, steps: u32) -> Result<()> {
        let tick = self.clock.whole_steps(steps, self.simulation.scene().run.rate);
        self.advance(tick)
    }

    /// Takes a tick's steps and moves the camera. In a dense clump one step takes many frames, and the steps that fall
    /// due in the meantime are never made up.
    pub fn advance(&mut self, tick: Tick) -> Result<()> {
        if tick.steps > 0 || self.simulation.is_in_mid_step() {
            if self.pointer.is_some() {
                self.replay.give_up();
            }
            self.simulation.set_pointer(self.pointer.unwrap_or_default());
            self.simulation.step_without_waiting(tick.steps)?;
            if !self.is_known_quick(SearchRange::Neighbors) {
                self.clock.blend = 1.0;
            }
            self.highlight.invalidate();
            // A step finds the bounds before it moves the boids, so they are one step old.
            let bounds_time = self.simulation.time() - self.step_seconds();
            self.bounds.request(self.simulation.flock(), bounds_time);
        }
        let bounds = self.bounds();
        if let Some(camera) = &mut self.camera {
            camera.advance(tick.seconds, &bounds, self.canvas.size.aspect());
        }
        Ok(())
    }

    /// Draws a frame. `overlay` records more drawing in the same submission.
    pub fn draw(&mut self, target: &wgpu::TextureView, overlay: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let can_search = self.can_search();
        let Some(camera) = &self.camera else { return Ok(()) };
        let renderer = &mut self.drawing.renderer;
        if can_search && Renderer::needs_search(self.simulation.scene()) {
            renderer.search(&mut self.simulation.indexed.search_drawn()?)?;
        }
        let flock = self.simulation.flock();
        flock.gpu.submit(|encoder| {
            renderer.record(encoder, flock, camera, Exposure::single(self.clock.blend), target);
            overlay(encoder);
        });
        if can_search {
            self.highlight.request_inspection(flock, renderer);
        }
        Ok(())
    }
}
