//! All of the viewer that needs no window: the run on show, and what each action does to it.

use glam::Vec2;
use web_time::Instant;

use super::action::Action;
use super::clock::Tick;
use super::crowd::{Crowd, fitted};
use super::glide::Glide;
use super::memory::{self, Settings};
use super::platform;
use super::save::{Save, Saved};
use super::show::{Canvas, Show};
use super::source::{Opening, Source};
use super::tools::{Tool, Tools};
use crate::error::{Error, Result};
use crate::flock::{Animal, Capacity};
use crate::gpu::Gpu;
use crate::message::tell;
use crate::render::Meshes;
use crate::scene::{BUILT_IN, Neighbors, Overrides, Remark, Scene, Viewpoint};
use crate::sim::Change;

pub(super) struct Sandbox {
    pub show: Show,
    pub source: Source,
    /// The scene as its source has it, which each setting can be put back to.
    pub defaults: Scene,
    pub tools: Tools,
    pub paused: bool,
    pub saved: Option<Saved>,
    /// Why the last change was refused.
    pub refusal: Option<String>,
    /// What is wrong with the scene's file, until it is saved again.
    pub file_error: Option<String>,
    /// Where the pointer scares or attracts.
    pub pointing: Option<Vec2>,
    crowd: Crowd,
    boids: Option<Vec<Animal>>,
    /// `--count`, for the built-in scenes that the user switches to as well.
    count: Option<u32>,
    /// `None` when no time is owed: before the first frame, and after a pause or a spell unseen.
    pub last_frame: Option<Instant>,
    /// Since when the camera has not glided.
    last_glide: Instant,
}

/// The switch acts at once, whatever times the scene gave.
fn set_hunting(scene: &mut Scene, hunting: bool) {
    for predator in &mut scene.predators {
        (predator.enabled, predator.start, predator.stop) = (hunting, 0.0, None);
    }
}

/// Bad input is told in the window, and the run goes on.
fn complaint(result: Result<()>) -> Result<Option<String>> {
    match result {
        Err(Error::Input(why)) => Ok(Some(why.to_string())),
        other => other.map(|()| None),
    }
}

impl Sandbox {
    pub fn open(gpu: &Gpu, canvas: Canvas, Opening { mut source, scene, boids, room }: Opening) -> Result<Self> {
        let show = Show::start(gpu, canvas, &fitted(gpu, scene.clone()), boids.as_deref(), Meshes::new(gpu, &scene)?)?;
        let defaults = source.read().unwrap_or_else(|_| {
            source.room = source.room.max(scene.count());
            scene.clone()
        });
        let mix = if boids.is_some() { show.simulation.scene().counts() } else { scene.counts() };
        Ok(Self {
            defaults,
            tools: Tools { tool: Tool::usual(&scene), ..Tools::default() },
            paused: false,
            saved: None,
            refusal: None,
            file_error: None,
            pointing: None,
            crowd: Crowd { mix, room: room.unwrap_or(source.room) },
            boids,
            count: source.overrides.count,
            last_frame: None,
            last_glide: Instant::now(),
            source,
            show,
        })
    }

    pub fn scene(&self) -> &Scene {
        self.show.simulation.scene()
    }

    pub fn lowering(&self) -> Option<String> {
        self.crowd.lowering(self.scene())
    }

    /// Whether the stage grew for more boids than there now are.
    pub fn is_roomy(&self) -> bool {
        self.crowd.smaller_room(self.scene(), self.source.room).is_some()
    }

    /// What a later launch needs to open as this is now, in a window of the given size in points.
    pub fn settings(&self, [width, height]: [u32; 2]) -> Settings {
        let scene = self.show.lasting_scene();
        let scene = if self.lowering().is_some() { self.crowd.mixed(scene) } else { scene };
        let opened = self.source.address();
        let (stamp, count_chosen) = (self.source.stamp.clone(), scene.count_given.0);
        Settings {
            viewer: memory::Session { opened, stamp, count_chosen, room: self.crowd.room, width, height },
            tools: self.tools.clone(),
            scene,
        }
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        if !self.show.glide.is_moving() {
            self.last_glide = Instant::now();
        }
        let done = self.try_to(action);
        complaint(done).map(|refusal| self.refusal = refusal)
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        let (mut scene, flock) = (self.scene().clone(), self.show.flock());
        match (action, &mut self.show.camera) {
            (Action::Orbit(drag), _) if !scene.world.is_flat() => self.show.glide.orbit += drag,
            (Action::Orbit(drag) | Action::Pan(drag), _) => self.show.glide.pan += drag,
            (Action::Zoom(factor), _) => self.show.glide.zoom += factor.ln().clamp(-5.0, 5.0),
            (Action::Frame, Some(camera)) => {
                camera.frame(&flock, self.show.canvas.size.aspect());
                self.show.glide = Glide::default();
            }
            (Action::NextView | Action::View(_), _) if scene.world.is_flat() => {}
            (Action::NextView, Some(camera)) => {
                let mut later = Viewpoint::ALL.iter().skip(camera.view() as usize + 1);
                let next = later.find(|view| scene.has_predators() || **view != Viewpoint::Predator);
                self.show.set_view(*next.unwrap_or(&Viewpoint::Free));
            }
            (Action::View(view), _) => {
                self.show.set_view(view);
                if view == Viewpoint::Predator && !scene.has_predators() {
                    return self.try_to(Action::ToggleHunter);
                }
            }
            (Action::Click(place), Some(camera)) if self.tools.tool == Tool::Obstacle => {
                self.tools.toggle_obstacle(&mut scene, camera, place, flock.center)?;
                return self.change(scene);
            }
            (Action::Click(place), _) => self.show.pick(place),
            (Action::DropObstacle, Some(camera)) => {
                let place = 0.8 * (Vec2::new(fastrand::f32(), fastrand::f32()) - 0.5);
                self.tools.place_obstacle(&mut scene, camera, place, flock.center)?;
                return self.change(scene);
            }
            (Action::ClearObstacles, _) => return self.change(Scene { obstacles: Vec::new(), ..scene }),
            (Action::Count(count), _) => return self.set_count(count),
            (Action::ToggleHunter, _) => {
                let hunting = !scene.has_predators();
                set_hunting(&mut scene, hunting);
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
            (Action::CopyLink, _) => platform::COPY_LINK.map_or(Ok(()), |copy| self.save(copy))?,
            (Action::OpenScene(index), _) => {
                let overrides = Overrides { count: self.count, ..Overrides::default() };
                return self.switch_to(Source::named(BUILT_IN[index].name, overrides));
            }
            (Action::OpenFile(path), _) => return self.switch_to(Source::file(&path, Overrides::default())),
            (Action::TogglePause, _) => self.paused ^= true,
            (Action::Step, _) => {
                self.paused = true;
                self.show.show_step(1)?;
            }
            (Action::Reset, _) => return self.reset(),
            (Action::Frame | Action::NextView | Action::DropObstacle, None) => {}
            (Action::Browse | Action::CheckGpu, _) => {}
            (Action::TogglePanel | Action::ToggleHelp | Action::ToggleFullScreen, _) => {}
        }
        Ok(())
    }

    /// A failure is told in the window, and the run goes on.
    fn save(&mut self, write: Save) -> Result<()> {
        // Files can hold only a whole step.
        self.show.cancel_step();
        self.show.show_step(0)?;
        let Some(camera) = self.show.camera.clone() else { return Ok(()) };
        match write(&mut self.show, &camera) {
            Ok(saved) => self.saved = Some(saved),
            Err(error) => self.saved = Some(Saved::failed(&error)),
        }
        self.saved.iter().for_each(|saved| tell(&saved.to_string()));
        self.last_frame = None;
        Ok(())
    }

    /// Takes the settings that the panel made.
    pub fn edit(&mut self, scene: Scene) -> Result<()> {
        if scene != *self.scene() {
            self.refusal = complaint(self.change(scene))?;
        }
        Ok(())
    }

    fn change(&mut self, mut scene: Scene) -> Result<()> {
        if scene.world.dimensions != self.scene().world.dimensions {
            scene.camera = crate::scene::Camera { view: Viewpoint::Free, ..scene.camera };
            return self.restart(&scene, self.show.renderer.meshes.clone(), None);
        }
        let mix = scene.counts();
        if mix == self.scene().counts() {
            return self.show.edit(&scene, None);
        }
        self.recount(scene).map(|()| self.crowd.mix = mix)
    }

    fn set_count(&mut self, count: u32) -> Result<()> {
        let (mut scene, now) = (self.crowd.mixed(self.scene().clone()), self.scene().count());
        scene.share_count(count.min(Capacity::of(self.show.gpu.memory_limits()).drawn_beside(now).max(now)));
        self.recount(scene)
    }

    fn recount(&mut self, mut scene: Scene) -> Result<()> {
        let mut crowd = self.crowd.clone();
        let growth = crowd.grow(&mut scene);
        self.show.edit(&Scene { count_given: Remark(true), ..scene }, None)?;
        self.show.camera.iter_mut().for_each(|camera| camera.scale_stage(growth));
        (self.crowd, self.boids) = (crowd, None);
        Ok(())
    }

    fn reset(&mut self) -> Result<()> {
        let (mut scene, mut crowd) = (self.scene().clone(), self.crowd.clone());
        if let Some(room) = crowd.smaller_room(&scene, self.source.room) {
            crowd.make_room(&mut scene, room);
        }
        self.restart(&scene, self.show.renderer.meshes.clone(), self.boids.clone()).map(|()| self.crowd = crowd)
    }

    fn switch_to(&mut self, mut source: Source) -> Result<()> {
        let defaults = source.read()?;
        let mut scene = fitted(&self.show.gpu, defaults.clone());
        if source.is_built_in() {
            set_hunting(&mut scene, self.scene().has_predators() || defaults.has_predators());
            scene.look.quality = self.scene().look.quality;
        }
        self.restart(&scene, Meshes::new(&self.show.gpu, &scene)?, None)?;
        self.crowd = Crowd { mix: defaults.counts(), room: source.room };
        (self.source, self.defaults, self.file_error) = (source, defaults, None);
        Ok(())
    }

    fn restart(&mut self, scene: &Scene, meshes: Meshes, boids: Option<Vec<Animal>>) -> Result<()> {
        let was_flat = self.scene().world.is_flat();
        self.show.restart(scene, boids.as_deref(), meshes)?;
        if scene.world.is_flat() != was_flat {
            self.tools.tool = Tool::usual(scene);
        }
        (self.boids, self.last_frame) = (boids, None);
        Ok(())
    }

    /// Reads the scene's file again if it has been saved, and returns whether it was.
    pub fn heed_file(&mut self) -> Result<bool> {
        let was_saved = self.source.was_saved();
        if was_saved {
            self.file_error = complaint(self.reload())?;
        }
        Ok(was_saved)
    }

    /// The run goes on under the new settings, unless they start it differently.
    fn reload(&mut self) -> Result<()> {
        let mut file = self.source.read()?;
        if self.boids.is_some() {
            file = Scene { count_given: Remark(true), ..self.crowd.mixed(file) };
        }
        let (scene, meshes) = (fitted(&self.show.gpu, file.clone()), Meshes::new(&self.show.gpu, &file)?);
        if !Change::between(self.scene(), &scene).start {
            self.show.edit(&scene, Some(meshes))?;
            if file.camera != self.defaults.camera {
                self.show.place_camera();
            }
        } else {
            self.restart(&scene, meshes, self.boids.clone())?;
        }
        (self.crowd, self.defaults) = (Crowd { mix: file.counts(), room: self.source.room }, file);
        Ok(())
    }

    /// `place` is where the pointer hovers or is held, if anywhere.
    pub fn point(&mut self, place: Option<Vec2>) {
        let aim = place.zip(self.show.camera.as_ref());
        let pointer = aim.and_then(|(place, camera)| self.tools.pointer(self.scene(), camera, place));
        self.pointing = pointer.and(place);
        self.show.pointer = pointer;
    }

    /// Takes the steps that are owed since `last_frame`, and moves the camera.
    pub fn advance(&mut self, last_frame: Option<Instant>) -> Result<()> {
        let now = Instant::now();
        self.last_frame = (!self.paused).then_some(now);
        let advanced = match last_frame.filter(|_| !self.paused) {
            Some(last_frame) => self.show.pass((now - last_frame).as_secs_f32()),
            None => self.show.advance(Tick::default()),
        };
        if let Some(why) = complaint(advanced)? {
            (self.refusal, self.paused) = (Some(why), true);
        }
        if let Some(camera) = &mut self.show.camera {
            let since = std::mem::replace(&mut self.last_glide, now);
            self.show.glide.advance((now - since).as_secs_f32(), camera);
        }
        Ok(())
    }
}
