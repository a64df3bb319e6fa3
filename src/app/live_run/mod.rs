//! The run on screen: a simulation that keeps pace with the wall clock, and what draws and watches it.

mod drawing;
mod highlight;
mod playback;
mod ride;
mod timeline;
mod tracker;

use std::path::Path;

use glam::Vec2;

use self::drawing::Drawing;
use self::highlight::Highlight;
use self::playback::Seek;
use self::ride::RideTracker;
use self::timeline::{Input, Timeline};
pub(super) use self::tracker::Hunter;
use self::tracker::Tracker;
use super::canvas::Canvas;
use super::clock::Clock;
use super::easing::CameraEasing;
use super::history::MeasureHistory;
use crate::error::Result;
use crate::flock::{FlockBounds, Pointer};
use crate::gpu::{CAN_WAIT, Gpu};
use crate::measure::Inspection;
use crate::render::{Camera, CameraMoves, Exposure, Framing, Meshes, Renderer, Size};
use crate::scene::{ModelFile, Quality, Scene, Viewpoint};
use crate::search::SearchRange;
use crate::sim::{Change, InitialState, Simulation};

pub(super) struct LiveRun {
    pub simulation: Simulation,
    /// The settings as the user last made them. Those of a rewound simulation may be earlier ones.
    pub scene: Scene,
    pub clock: Clock,
    /// `None` until the flock's first bounds have been read back.
    pub camera: Option<Camera>,
    pub easing: CameraEasing,
    pub history: MeasureHistory,
    /// Whether an edit had to start the run again.
    pub was_restarted: bool,
    /// Whether its scene alone gives this run, since nothing has been done to it on the way.
    pub follows_from_seed: bool,
    pub canvas: Canvas,
    pub pointer: Option<Pointer>,
    /// What the scene lays down for the camera, and the time for which that was last applied.
    camera_moves: CameraMoves,
    camera_moved_at: Option<f64>,
    drawing: Drawing,
    highlight: Highlight,
    tracker: Tracker,
    timeline: Timeline,
    seek: Option<Seek>,
    ride: RideTracker,
    /// Whether the search's scheduler has yet to learn how dense the flock is.
    awaits_density: bool,
    // Fields drop in order, so this one is last: everything that uses the device must be dropped before the device.
    pub gpu: Gpu,
}

impl LiveRun {
    pub fn start(gpu: &Gpu, canvas: Canvas, scene: &Scene, state: &InitialState, meshes: Meshes) -> Result<Self> {
        // A software adapter would take a minute to work its way down from high quality.
        let quality = if gpu.is_software() { Quality::Low } else { Quality::High };
        Self::start_at(quality, gpu, canvas, scene, state, meshes)
    }

    /// `quality` is the quality that Auto tries first.
    fn start_at(
        quality: Quality,
        gpu: &Gpu,
        canvas: Canvas,
        scene: &Scene,
        state: &InitialState,
        meshes: Meshes,
    ) -> Result<Self> {
        let mut simulation = Simulation::start_from(gpu, scene, state)?;
        // The panel warns of these instead.
        simulation.allow_far_animals();
        simulation.allow_endless_loops();
        simulation.keep_trails();
        let (mut tracker, mut timeline) = (Tracker::default(), Timeline::default());
        tracker.request(simulation.flock());
        timeline.extend_to(simulation.steps());
        // A software adapter draws so slowly that short frames would leave no time to step.
        let longest_frame = if gpu.is_software() { 0.2 } else { 0.05 };
        Ok(Self {
            scene: simulation.scene().clone(),
            clock: Clock::new(longest_frame),
            camera: None,
            easing: CameraEasing::default(),
            history: MeasureHistory::new(),
            was_restarted: false,
            follows_from_seed: matches!(state, InitialState::Seed),
            canvas,
            pointer: None,
            camera_moves: CameraMoves::new(scene)?,
            camera_moved_at: None,
            drawing: Drawing::new(simulation.flock(), meshes, quality),
            highlight: Highlight::default(),
            tracker,
            timeline,
            seek: None,
            ride: RideTracker::default(),
            awaits_density: false,
            simulation,
            gpu: gpu.clone(),
        })
    }

    /// A scene that is refused leaves the run as it was.
    pub fn restart(&mut self, scene: &Scene, state: &InitialState, meshes: Meshes) -> Result<()> {
        let (gpu, quality) = (self.gpu.clone(), self.drawing.auto_quality.quality());
        scene.check()?;
        if self.simulation.leaves_too_little_memory_for(scene) {
            // An empty run takes this one's place first, which frees the memory.
            *self =
                Self::start_at(quality, &gpu, self.canvas, scene, &InitialState::Boids(Vec::new()), meshes.clone())?;
            gpu.wait(None)?;
        }
        *self = Self::start_at(quality, &gpu, self.canvas, scene, state, meshes)?;
        Ok(())
    }

    /// Applies a changed scene with no reset. A scene that is refused changes nothing. Give `reloaded_meshes` when the
    /// models' files have been read again, since those may have changed though the scene has not.
    /// In a rewound run, an edit that changes how the run goes starts a new future from here.
    pub fn edit(&mut self, scene: &Scene, reloaded_meshes: Option<Meshes>) -> Result<()> {
        let (changes_run, bounds) = (Change::between(&self.scene, scene).motion, self.bounds());
        let is_played = self.simulation.playback().is_some();
        let running = if changes_run { scene.clone() } else { self.simulation.scene().with_display_of(scene) };
        let change = Change::between(self.simulation.scene(), &running);
        // A browser cannot wait for the GPU, so there such an edit starts the run again.
        if !CAN_WAIT && self.simulation.waits_to_edit(change) && !is_played {
            let meshes = reloaded_meshes.map_or_else(|| self.meshes_for(scene, change), Ok)?;
            let scene = Scene { camera: self.scene_for_new_run().camera, ..scene.clone() };
            self.restart(&scene, &InitialState::Seed, meshes)?;
            self.was_restarted = true;
            return Ok(());
        }
        let camera_moves = match reloaded_meshes {
            Some(_) => CameraMoves::new(scene)?,
            None => self.camera_moves.for_scene(scene)?,
        };
        self.apply(&running, &bounds, reloaded_meshes)?;
        if scene.keys != self.scene.keys {
            self.camera_moved_at = None;
        }
        self.camera_moves = camera_moves;
        if changes_run && !is_played {
            self.timeline.record(&self.simulation, Input::Edit(running.into(), bounds));
            (self.seek, self.follows_from_seed) = (None, false);
        }
        if let Some(camera) = &mut self.camera {
            camera.follow_settings(&self.scene.camera, &scene.camera);
        }
        self.scene = scene.clone();
        Ok(())
    }

    /// Edits the simulation, and all that watches it.
    fn apply(&mut self, scene: &Scene, bounds: &FlockBounds, reloaded_meshes: Option<Meshes>) -> Result<()> {
        let mut change = Change::between(self.simulation.scene(), scene);
        // Other keys may change the settings of this moment in any way.
        let has_other_keys = self.simulation.scene().keys != scene.keys;
        change.renderer |= reloaded_meshes.is_some() || has_other_keys;
        change.meter |= has_other_keys;
        let meshes = reloaded_meshes.map_or_else(|| self.meshes_for(scene, change), Ok)?;
        self.simulation.edit(scene, bounds)?;
        self.adapt_to(change, meshes);
        Ok(())
    }

    fn meshes_for(&self, scene: &Scene, change: Change) -> Result<Meshes> {
        if change.meshes { Meshes::new(&self.gpu, scene) } else { Ok(self.meshes()) }
    }

    /// Brings all that watches the simulation up to date with a change to it.
    fn adapt_to(&mut self, change: Change, meshes: Meshes) {
        if change.meter {
            self.history.discard_meter();
        }
        self.drawing.apply(self.simulation.flock(), change, meshes);
        self.fit_camera();
        self.highlight.invalidate();
        self.ride.invalidate();
    }

    /// The present scene and view, in a form that suits another run from the seed.
    pub fn scene_for_new_run(&self) -> Scene {
        let mut scene = self.scene.clone();
        scene.anchor_models(Path::new(""));
        if let Some(camera) = &self.camera {
            scene.camera = scene.camera_seeing(camera.settings_for_new_run());
        }
        scene
    }

    pub fn meshes(&self) -> Meshes {
        self.drawing.renderer.meshes.clone()
    }

    /// The animations that a model of the scene can play.
    pub fn clip_names(&self, file: &ModelFile) -> &[String] {
        self.drawing.renderer.meshes.clip_names(file)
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
        let warning = "An animal has gone so far that its steps are rounded. Start again, or lower the rate.";
        self.tracker.is_too_far().then(|| warning.into())
    }

    /// What to tell the user of the scene's own rules.
    pub fn rule_warnings(&self) -> Vec<String> {
        let (bounds, rules) = (self.bounds(), &self.simulation.scene().rules);
        [bounds.endless_loops(rules), bounds.dropped_results(rules)].concat()
    }

    /// Puts the camera where the scene's settings say.
    pub fn reset_camera(&mut self) {
        self.camera_moved_at = None;
        if self.camera.is_some() {
            let (flock, aspect) = (self.simulation.flock(), self.canvas.size.aspect());
            self.camera =
                Some(Camera::new(&flock.scene, flock.origin, &self.bounds(), aspect, false).above_ground_of(flock));
        }
    }

    fn fit_camera(&mut self) {
        if let Some(camera) = &mut self.camera {
            camera.fit_to_scene(self.simulation.flock(), self.canvas.size.aspect());
        }
    }

    pub fn set_view(&mut self, view: Viewpoint) {
        if let Some(camera) = &mut self.camera {
            camera.set_view(view);
            if let (Viewpoint::Boid, Some(picked)) = (view, self.scene.look.highlight) {
                camera.ride = picked;
            }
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

    /// Asks the GPU which boid is at a place in the picture. `take_pick` gives the answer.
    pub fn pick(&mut self, place: Vec2) {
        if let Some(camera) = &self.camera {
            self.highlight.start_pick(self.simulation.flock(), camera, place);
        }
    }

    /// The latest that has been read back about the highlighted boid.
    pub fn inspection(&self) -> Option<&Inspection> {
        self.highlight.inspection()
    }

    /// `None` unless a pick has just been answered. The answer is the boid's id, or `None` if the click missed.
    pub fn take_pick(&mut self) -> Result<Option<Option<u32>>> {
        self.highlight.poll_pick()
    }

    /// Takes in whatever has been read back from the GPU since the last call, and never waits. It may also ask the GPU
    /// how dense the flock is.
    pub fn poll(&mut self) -> Result<()> {
        let can_ask = !self.simulation.is_in_mid_step();
        self.awaits_density = self.simulation.indexed.learn_density(can_ask)?;
        if self.tracker.poll()? {
            self.timeline.add_sighting(&self.tracker.latest);
            let (flock, bounds, aspect) = (self.simulation.flock(), self.bounds(), self.canvas.size.aspect());
            self.camera.get_or_insert_with(|| Camera::of_flock(flock, &bounds, aspect));
            self.move_camera_as_laid_down();
        }
        self.highlight.poll_inspection(self.simulation.flock())?;
        if let Some(camera) = &mut self.camera {
            self.ride.poll(self.simulation.flock(), &self.drawing.renderer, camera)?;
        }
        Ok(())
    }

    /// Whether the picture may change even while the run is paused.
    pub fn needs_another_frame(&self) -> bool {
        let awaits_gpu = self.ride.is_pending() || self.highlight.is_pending() || self.tracker.is_pending();
        let is_stepping = self.is_seeking() || self.simulation.is_in_mid_step();
        awaits_gpu || self.awaits_density || self.easing.is_moving() || is_stepping
    }

    /// Whether the scene still has moves for the camera to make, which would undo the user's own.
    pub fn is_camera_directed(&self) -> bool {
        self.camera_moves.end().is_some_and(|end| self.drawn_time() < f64::from(end))
    }

    /// The user is free to move the camera while the run is paused, and after the scene's last move.
    fn move_camera_as_laid_down(&mut self) {
        let (time, end) = (self.drawn_time(), self.camera_moves.end().map_or(f64::MIN, f64::from));
        let Some(camera) = &mut self.camera else { return };
        let last = self.camera_moved_at.replace(time);
        if last.is_none_or(|last| last != time && last.min(time) <= end) {
            self.camera_moves.apply(camera, time);
        }
    }

    /// The time of the moment that is drawn.
    fn drawn_time(&self) -> f64 {
        self.simulation.time() - f64::from(1.0 - self.clock.blend) / f64::from(self.simulation.scene().run.rate)
    }

    /// The flock's bounds at the moment that is drawn.
    pub fn bounds(&self) -> FlockBounds {
        self.tracker.latest.bounds_at(self.drawn_time())
    }

    /// The predators that are hunting at the moment that is drawn.
    pub fn hunters(&self) -> Vec<Hunter> {
        let slots = self.simulation.scene().predators.len();
        self.tracker.latest.hunters_at(self.drawn_time()).filter(|hunter| hunter.slot < slots).collect()
    }

    /// The camera as it would be with nothing over the picture.
    pub fn unframed_camera(&self) -> Option<Camera> {
        let mut camera = self.camera.clone()?;
        camera.framing = Framing::WHOLE;
        Some(camera)
    }

    /// Draws a frame. `overlay` records more drawing in the same submission.
    pub fn draw(
        &mut self,
        camera: &Camera,
        target: &wgpu::TextureView,
        overlay: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> Result<()> {
        let can_search = self.can_search();
        let renderer = &mut self.drawing.renderer;
        if can_search && Renderer::needs_search(self.simulation.settings()) {
            renderer.search(&mut self.simulation.indexed.search_drawn()?)?;
        }
        self.simulation.draw_at(self.clock.blend, |indexed| {
            indexed.flock.gpu.submit(|encoder| {
                renderer.record(encoder, &indexed.flock, camera, Exposure::single(self.clock.blend), target);
                overlay(encoder);
            });
        });
        if can_search {
            self.highlight.request_inspection(self.simulation.flock(), renderer);
        }
        Ok(())
    }
}
