//! The part of the viewer that needs no window: the live run, and what each action does to it.

use glam::Vec2;
use web_time::Instant;

use super::action::Action;
use super::canvas::Canvas;
use super::clock::Tick;
use super::count::LiveCount;
use super::easing::CameraEasing;
use super::live_run::LiveRun;
use super::platform;
use super::save::{Save, Saved};
use super::settings::{Settings, ViewerState};
use super::source::{InitialScene, Source};
use super::tools::{Tool, Tools};
use crate::error::{Error, Result};
use crate::flock::{Animal, Capacity};
use crate::gpu::Gpu;
use crate::message::tell;
use crate::render::Meshes;
use crate::scene::{BUILT_IN, LoadedScene, Neighbors, Overrides, Scene, Viewpoint};
use crate::sim::Change;

pub(super) struct Workspace {
    pub run: LiveRun,
    pub source: Source,
    /// The scene as its source gives it. A setting's reset button restores the value from here.
    pub defaults: Scene,
    pub tools: Tools,
    pub paused: bool,
    pub saved: Option<Saved>,
    /// Why the last change was refused.
    pub refusal: Option<String>,
    /// Why the scene's file could not be reloaded. The next save of the file replaces this.
    pub file_error: Option<String>,
    /// Where the pointer scares or attracts.
    pub pointing: Option<Vec2>,
    count: LiveCount,
    /// The boids of `--init`, which a reset starts from until the user changes the count or the scene.
    boids: Option<Vec<Animal>>,
    /// The value of `--count`, which also applies to the built-in scenes that the user switches to.
    count_option: Option<u32>,
    /// When the last frame was drawn. It is `None` when the run must not catch up on the time since then: before the
    /// first frame, and after a pause or while the window was hidden.
    pub last_frame: Option<Instant>,
    /// When the camera's easing last advanced, or began.
    last_easing: Instant,
}

/// Also clears the predators' `start` and `stop`, so that the switch acts at once.
fn set_predators_enabled(scene: &mut Scene, enabled: bool) {
    for predator in &mut scene.predators {
        (predator.enabled, predator.start, predator.stop) = (enabled, 0.0, None);
    }
}

/// Turns an input error into a message for the panel, so that the run can go on. Other errors are passed on.
fn input_error_message(result: Result<()>) -> Result<Option<String>> {
    match result {
        Err(Error::Input(why)) => Ok(Some(why.to_string())),
        other => other.map(|()| None),
    }
}

impl Workspace {
    pub fn open(gpu: &Gpu, canvas: Canvas, initial: InitialScene) -> Result<Self> {
        let InitialScene { mut source, scene, boids, is_count_chosen, world_sized_for } = initial;
        let defaults = match source.read() {
            Ok(loaded) => loaded.scene,
            Err(_) => {
                source.world_sized_for = source.world_sized_for.max(scene.count());
                scene.clone()
            }
        };
        let mut count = LiveCount {
            species_counts: scene.counts(),
            world_sized_for: world_sized_for.unwrap_or(source.world_sized_for),
            is_chosen: is_count_chosen || boids.is_some(),
        };
        let meshes = Meshes::new(gpu, &scene)?;
        let run = LiveRun::start(gpu, canvas, &count.lowered_for(gpu, scene.clone()), boids.as_deref(), meshes)?;
        if boids.is_some() {
            count.species_counts = run.simulation.scene().counts();
        }
        Ok(Self {
            defaults,
            tools: Tools { tool: Tool::default_for(&scene), ..Tools::default() },
            paused: false,
            saved: None,
            refusal: None,
            file_error: None,
            pointing: None,
            count,
            boids,
            count_option: source.overrides.count,
            last_frame: None,
            last_easing: Instant::now(),
            source,
            run,
        })
    }

    pub fn scene(&self) -> &Scene {
        self.run.simulation.scene()
    }

    /// What to tell the user, if the count was lowered for a software adapter.
    pub fn lowered_count_notice(&self) -> Option<String> {
        self.count.lowered_notice(self.scene())
    }

    /// Whether the world grew for more boids than there now are.
    pub fn is_world_oversized(&self) -> bool {
        self.count.smaller_world_count(self.scene(), self.source.world_sized_for).is_some()
    }

    /// What a later launch needs to restore the viewer as it is now. The window's size is in points.
    pub fn settings(&self, [width, height]: [u32; 2]) -> Settings {
        let mut scene = self.run.scene_for_new_run();
        // The next launch may have a real GPU, so a lowered count is saved in full.
        if self.lowered_count_notice().is_some() {
            scene = self.count.with_species_counts(scene);
        }
        let viewer = ViewerState {
            opened: self.source.address(),
            stamp: self.source.stamp.clone(),
            count_chosen: self.count.is_chosen,
            world_sized_for: self.count.world_sized_for,
            width,
            height,
        };
        Settings { viewer, tools: self.tools.clone(), scene }
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        if !self.run.easing.is_moving() {
            self.last_easing = Instant::now();
        }
        self.refusal = input_error_message(self.perform(action))?;
        Ok(())
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        let (mut scene, bounds) = (self.scene().clone(), self.run.bounds());
        match (action, &mut self.run.camera) {
            (Action::Orbit(drag), _) if !scene.world.is_flat() => self.run.easing.orbit += drag,
            (Action::Orbit(drag) | Action::Pan(drag), _) => self.run.easing.pan += drag,
            (Action::Zoom(factor), _) => self.run.easing.zoom += factor.ln().clamp(-5.0, 5.0),
            (Action::Frame, Some(camera)) => {
                camera.frame(&bounds, self.run.canvas.size.aspect());
                self.run.easing = CameraEasing::default();
            }
            (Action::NextView | Action::View(_), _) if scene.world.is_flat() => {}
            (Action::NextView, Some(camera)) => {
                let mut later = Viewpoint::ALL.iter().skip(camera.viewpoint() as usize + 1);
                let next = later.find(|view| scene.has_predators() || **view != Viewpoint::Predator);
                self.run.set_view(*next.unwrap_or(&Viewpoint::Free));
            }
            (Action::View(view), _) => {
                self.run.set_view(view);
                if view == Viewpoint::Predator && !scene.has_predators() {
                    return self.perform(Action::TogglePredators);
                }
            }
            (Action::Click(place), Some(camera)) if self.tools.tool == Tool::Obstacle => {
                self.tools.toggle_obstacle(&mut scene, camera, place, bounds.center)?;
                return self.change(scene);
            }
            (Action::Click(place), _) => self.run.pick(place),
            (Action::DropObstacle, Some(camera)) => {
                let place = 0.8 * (Vec2::new(fastrand::f32(), fastrand::f32()) - 0.5);
                self.tools.place_obstacle(&mut scene, camera, place, bounds.center)?;
                return self.change(scene);
            }
            (Action::ClearObstacles, _) => return self.change(Scene { obstacles: Vec::new(), ..scene }),
            (Action::Count(count), _) => return self.set_count(count),
            (Action::TogglePredators, _) => {
                let enabled = !scene.has_predators();
                set_predators_enabled(&mut scene, enabled);
                return self.change(scene);
            }
            (Action::ToggleNearest, _) => {
                let by_radius = scene.species[0].neighbors == Neighbors::Radius;
                let neighbors = if by_radius { Neighbors::Nearest } else { Neighbors::Radius };
                scene.species.iter_mut().for_each(|species| species.neighbors = neighbors);
                return self.change(scene);
            }
            (Action::SaveScene, _) => self.save(platform::save_scene)?,
            (Action::Screenshot, _) => self.save(platform::screenshot)?,
            (Action::CopyLink, _) => {
                if let Some(copy_link) = platform::COPY_LINK {
                    self.save(copy_link)?;
                }
            }
            (Action::OpenScene(index), _) => {
                let overrides = Overrides { count: self.count_option, ..Overrides::default() };
                return self.switch_to(Source::named(BUILT_IN[index].name, overrides));
            }
            (Action::OpenFile(path), _) => return self.switch_to(Source::file(&path, Overrides::default())),
            (Action::TogglePause, _) => self.paused = !self.paused,
            (Action::Step, _) => {
                self.paused = true;
                self.run.take_steps(1)?;
            }
            (Action::Reset, _) => return self.reset(),
            (Action::Frame | Action::NextView | Action::DropObstacle, None) => {}
            (Action::Browse | Action::CheckGpu, _) => {}
            (Action::TogglePanel | Action::ToggleHelp | Action::ToggleFullScreen, _) => {}
        }
        Ok(())
    }

    /// A failure to save is shown in the window, and the run goes on.
    fn save(&mut self, write: Save) -> Result<()> {
        // Files can hold only a whole step.
        self.run.cancel_step();
        self.run.take_steps(0)?;
        let Some(camera) = self.run.camera.clone() else { return Ok(()) };
        let saved = write(&mut self.run, &camera).unwrap_or_else(|error| Saved::failed(&error));
        tell(&saved.to_string());
        self.saved = Some(saved);
        self.last_frame = None;
        Ok(())
    }

    /// Applies the scene as the user has edited it in the panel.
    pub fn edit(&mut self, scene: Scene) -> Result<()> {
        if scene != *self.scene() {
            self.refusal = input_error_message(self.change(scene))?;
        }
        Ok(())
    }

    fn change(&mut self, mut scene: Scene) -> Result<()> {
        if scene.world.dimensions != self.scene().world.dimensions {
            scene.camera = crate::scene::Camera { view: Viewpoint::Free, ..scene.camera };
            return self.restart(&scene, self.run.meshes(), None);
        }
        let species_counts = scene.counts();
        if species_counts == self.scene().counts() {
            return self.run.edit(&scene, None);
        }
        self.change_counts(scene)?;
        self.count.species_counts = species_counts;
        Ok(())
    }

    fn set_count(&mut self, count: u32) -> Result<()> {
        let (mut scene, now) = (self.count.with_species_counts(self.scene().clone()), self.scene().count());
        let capacity = Capacity::of(self.run.gpu.memory_limits()).drawn_beside(now).max(now);
        scene.share_count(count.min(capacity));
        self.change_counts(scene)
    }

    /// Applies a scene in which the user has changed the counts.
    fn change_counts(&mut self, mut scene: Scene) -> Result<()> {
        let mut count = LiveCount { is_chosen: true, ..self.count.clone() };
        let growth = count.grow_world(&mut scene);
        self.run.edit(&scene, None)?;
        if let Some(camera) = &mut self.run.camera {
            camera.scale_with_world(growth);
        }
        (self.count, self.boids) = (count, None);
        Ok(())
    }

    fn reset(&mut self) -> Result<()> {
        let (mut scene, mut count) = (self.scene().clone(), self.count.clone());
        if let Some(smaller) = count.smaller_world_count(&scene, self.source.world_sized_for) {
            count.size_world_for(&mut scene, smaller);
        }
        self.restart(&scene, self.run.meshes(), self.boids.clone())?;
        self.count = count;
        Ok(())
    }

    fn switch_to(&mut self, mut source: Source) -> Result<()> {
        let LoadedScene { scene: defaults, is_count_chosen: is_chosen } = source.read()?;
        let count = LiveCount { species_counts: defaults.counts(), world_sized_for: source.world_sized_for, is_chosen };
        let mut scene = count.lowered_for(&self.run.gpu, defaults.clone());
        if source.is_built_in() {
            set_predators_enabled(&mut scene, self.scene().has_predators() || defaults.has_predators());
            scene.look.quality = self.scene().look.quality;
        }
        self.restart(&scene, Meshes::new(&self.run.gpu, &scene)?, None)?;
        (self.source, self.defaults, self.count, self.file_error) = (source, defaults, count, None);
        Ok(())
    }

    fn restart(&mut self, scene: &Scene, meshes: Meshes, boids: Option<Vec<Animal>>) -> Result<()> {
        let was_flat = self.scene().world.is_flat();
        self.run.restart(scene, boids.as_deref(), meshes)?;
        if scene.world.is_flat() != was_flat {
            self.tools.tool = Tool::default_for(scene);
        }
        (self.boids, self.last_frame) = (boids, None);
        Ok(())
    }

    /// Reads the scene's file again if it has been saved, and returns whether it was.
    pub fn reload_if_saved(&mut self) -> Result<bool> {
        let was_saved = self.source.was_saved();
        if was_saved {
            self.file_error = input_error_message(self.reload())?;
        }
        Ok(was_saved)
    }

    /// The run goes on under the file's new settings. It restarts only if they change how it starts.
    fn reload(&mut self) -> Result<()> {
        let LoadedScene { scene: mut file, is_count_chosen } = self.source.read()?;
        // The boids of `--init` decide the counts, whatever the file says.
        if self.boids.is_some() {
            file = self.count.with_species_counts(file);
        }
        let count = LiveCount {
            species_counts: file.counts(),
            world_sized_for: self.source.world_sized_for,
            is_chosen: is_count_chosen || self.boids.is_some(),
        };
        let (scene, meshes) = (count.lowered_for(&self.run.gpu, file.clone()), Meshes::new(&self.run.gpu, &file)?);
        if Change::between(self.scene(), &scene).start {
            self.restart(&scene, meshes, self.boids.clone())?;
        } else {
            self.run.edit(&scene, Some(meshes))?;
            if file.camera != self.defaults.camera {
                self.run.reset_camera();
            }
        }
        (self.count, self.defaults) = (count, file);
        Ok(())
    }

    /// `place` is where the pointer hovers or is held, if anywhere.
    pub fn set_pointer(&mut self, place: Option<Vec2>) {
        let pointer = match (place, &self.run.camera) {
            (Some(place), Some(camera)) => self.tools.pointer(self.scene(), camera, place),
            _ => None,
        };
        self.pointing = pointer.and(place);
        self.run.pointer = pointer;
    }

    /// Takes the steps that have fallen due since `last_frame`, and moves the camera.
    pub fn advance(&mut self, last_frame: Option<Instant>) -> Result<()> {
        let now = Instant::now();
        self.last_frame = (!self.paused).then_some(now);
        let advanced = match last_frame {
            Some(last_frame) if !self.paused => self.run.advance_by_wall_time((now - last_frame).as_secs_f32()),
            _ => self.run.advance(Tick::default()),
        };
        if let Some(why) = input_error_message(advanced)? {
            (self.refusal, self.paused) = (Some(why), true);
        }
        if let Some(camera) = &mut self.run.camera {
            self.run.easing.advance((now - self.last_easing).as_secs_f32(), camera);
            self.last_easing = now;
        }
        Ok(())
    }
}
