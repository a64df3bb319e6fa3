//! The viewer's state, what each action does to it, and its frame.

use std::time::Instant;

use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;

use super::Launch;
use super::display::Display;
use super::glide::Glide;
use super::gui::Gui;
use super::input::{Action, Input};
use super::panel::Panel;
use super::save::{self, Saved};
use super::show::Show;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Camera, Cast};
use crate::scene::{BUILT_IN, Neighbors, Scene, Viewpoint};
use crate::sim::Animal;

/// The most boids that the viewer starts with on a software adapter, unless the user gave a count.
const SOFTWARE_COUNT: u32 = 1000;

pub(super) struct Viewer {
    // Fields drop in order, and all that uses the device must go before it.
    show: Show,
    gui: Gui,
    display: Display,
    input: Input,
    panel: Panel,
    /// From `--init`, for a reset to return to.
    boids: Option<Vec<Animal>>,
    count: Option<u32>,
    /// `None` when no time is owed: before the first frame, and after a pause or a spell unseen.
    last_frame: Option<Instant>,
    /// Since when the camera has not glided.
    last_glide: Instant,
    is_occluded: bool,
}

impl Viewer {
    pub fn open(event_loop: &ActiveEventLoop, launch: Launch) -> Result<Self> {
        let Launch { name, mut scene, boids, count, adapter, size, paused } = launch;
        let display = Display::open(event_loop, size, adapter.as_deref())?;
        let notice = if boids.is_none() { fit_to_adapter(&mut scene, &display.gpu)? } else { None };
        let show = Show::start(&display, &scene, boids.as_deref(), Cast::new(&display.gpu, &scene)?)?;
        let panel = Panel::new(paused, display.gpu.name());
        let (gui, input) = (Gui::new(&display), Input::default());
        let mut viewer = Self {
            show,
            gui,
            display,
            input,
            panel,
            boids,
            count,
            last_frame: None,
            last_glide: Instant::now(),
            is_occluded: false,
        };
        viewer.announce(name, notice);
        Ok(viewer)
    }

    fn announce(&mut self, name: String, notice: Option<String>) {
        self.display.window.set_title(&format!("Stormo: {name}"));
        self.panel.set_scene(name, self.show.simulation.scene(), notice);
        self.display.window.request_redraw();
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        match *event {
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            _ => {}
        }
        let action = self.input.action(event, &self.display.window, &self.gui);
        // egui would take Tab and Space to work its own widgets.
        if self.gui.is_typing() || !matches!(event, WindowEvent::KeyboardInput { .. }) {
            self.gui.handle(&self.display.window, event);
        }
        action.map_or(Ok(()), |action| self.act(action))
    }

    fn act(&mut self, action: Action) -> Result<()> {
        self.display.window.request_redraw();
        if !self.show.glide.is_moving() {
            self.last_glide = Instant::now();
        }
        let (flock, aspect) = (self.show.flock(), self.display.size().aspect());
        match (action, &mut self.show.camera) {
            (Action::Orbit(drag), _) => self.show.glide.orbit += drag,
            (Action::Pan(drag), _) => self.show.glide.pan += drag,
            (Action::Zoom(factor), _) => self.show.glide.zoom += factor.ln().clamp(-5.0, 5.0),
            (Action::Frame, Some(camera)) => {
                camera.frame(&flock, aspect);
                self.show.glide = Glide::default();
            }
            (Action::NextView, Some(camera)) => {
                let has_hunters = self.show.simulation.scene().has_hunters();
                let mut later = Viewpoint::ALL.iter().skip(camera.view() as usize + 1);
                let next = later.find(|view| has_hunters || **view != Viewpoint::Predator);
                self.show.set_view(*next.unwrap_or(&Viewpoint::Free));
            }
            (Action::View(view), _) => {
                self.show.set_view(view);
                if view == Viewpoint::Predator && !self.show.simulation.scene().has_hunters() {
                    self.edit(|scene| set_hunting(scene, true));
                }
            }
            (Action::Frame | Action::NextView, None) => {}
            (Action::SaveScene, _) => self.save(save::scene),
            (Action::Screenshot, _) => self.save(save::screenshot),
            (Action::OpenScene(index), _) => self.open_built_in(BUILT_IN[index].name)?,
            (Action::ToggleHunter, _) => self.edit(|scene| set_hunting(scene, !scene.has_hunters())),
            (Action::ToggleNearest, _) => self.edit(|scene| {
                let by_radius = scene.species[0].neighbors == Neighbors::Radius;
                let neighbors = if by_radius { Neighbors::Nearest } else { Neighbors::Radius };
                scene.species.iter_mut().for_each(|species| species.neighbors = neighbors);
            }),
            (Action::TogglePause, _) => self.panel.paused ^= true,
            (Action::Step, _) => {
                self.panel.paused = true;
                self.show.show_step(&self.display, 1);
            }
            (Action::Reset, _) => {
                self.restart(&self.show.simulation.scene().clone(), self.show.renderer.cast.clone())?
            }
            (Action::TogglePanel, _) => self.panel.is_shown ^= true,
            (Action::ToggleHelp, _) => self.panel.shows_help ^= true,
            (Action::ToggleFullScreen, _) => self.display.toggle_full_screen(),
        }
        self.panel.shows_hint &= !matches!(action, Action::ToggleHunter | Action::ToggleHelp | Action::OpenScene(_));
        Ok(())
    }

    /// A failure is told in the window, and the run goes on.
    fn save(&mut self, write: fn(&Display, &mut Show, &Camera) -> Result<Saved>) {
        // Files can hold only a whole step.
        self.show.show_step(&self.display, 0);
        let Some(camera) = self.show.camera.clone() else { return };
        let saved = write(&self.display, &mut self.show, &camera);
        self.panel.is_shown |= saved.is_err();
        let saved = saved.unwrap_or_else(|error| Saved { message: format!("Not saved: {error}"), command: None });
        eprintln!("{}", [&saved.message].into_iter().chain(&saved.command).cloned().collect::<Vec<_>>().join("\n"));
        (self.panel.saved, self.last_frame) = (Some(saved), None);
    }

    fn edit(&mut self, change: impl FnOnce(&mut Scene)) {
        let mut scene = self.show.simulation.scene().clone();
        change(&mut scene);
        self.show.edit(&self.display, &scene);
    }

    fn open_built_in(&mut self, name: &str) -> Result<()> {
        let mut scene = Scene::built_in(name)?;
        if let Some(count) = self.count {
            scene.set_count(count)?;
        }
        set_hunting(&mut scene, self.show.simulation.scene().has_hunters());
        scene.look.quality = self.show.simulation.scene().look.quality;
        let notice = fit_to_adapter(&mut scene, &self.display.gpu)?;
        self.boids = None;
        self.restart(&scene, Cast::new(&self.display.gpu, &scene)?)?;
        self.announce(name.into(), notice);
        Ok(())
    }

    fn restart(&mut self, scene: &Scene, cast: Cast) -> Result<()> {
        self.show = Show::start(&self.display, scene, self.boids.as_deref(), cast)?;
        self.last_frame = None;
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let last_frame = self.last_frame.take();
        self.show.look_for_flock(&self.display)?;
        if self.show.camera.is_none() {
            self.display.window.request_redraw();
            return Ok(());
        }
        if self.is_occluded {
            return Ok(());
        }
        let Some(texture) = self.display.acquire()? else { return Ok(()) };

        let mut scene = self.show.simulation.scene().clone();
        let mut actions = Vec::new();
        self.gui.run(&self.display, |ui| self.panel.show(ui, &mut scene, &mut self.show, &mut actions));
        self.show.edit(&self.display, &scene);

        if !self.panel.paused {
            let now = *self.last_frame.insert(Instant::now());
            if let Some(last_frame) = last_frame {
                let tick = self.show.clock.advance((now - last_frame).as_secs_f32(), scene.run.rate);
                self.show.advance(&self.display, tick);
            }
            self.display.window.request_redraw();
        }
        if let Some(camera) = &mut self.show.camera {
            let since = std::mem::replace(&mut self.last_glide, Instant::now());
            self.show.glide.advance((self.last_glide - since).as_secs_f32(), camera);
        }
        if self.show.is_unsettled() {
            self.display.window.request_redraw();
        }
        let target = texture.texture.create_view(&Default::default());
        self.display.gpu.submit(|encoder| {
            self.show.record(encoder, &target);
            self.gui.record(&self.display, encoder, &target);
        });
        self.display.present(texture);
        if self.panel.is_shown
            && self.show.plots.update(&self.display.gpu, &mut self.show.simulation, self.panel.paused)?
        {
            self.display.window.request_redraw();
        }
        self.display.gpu.check()?;
        actions.into_iter().try_for_each(|action| self.act(action))
    }
}

/// The switch acts at once, whatever times the scene gave.
fn set_hunting(scene: &mut Scene, hunting: bool) {
    for predator in &mut scene.predators {
        (predator.enabled, predator.start, predator.stop) = (hunting, 0.0, None);
    }
}

/// Lowers a count that the user did not choose on a slow adapter, and returns the words that say so.
fn fit_to_adapter(scene: &mut Scene, gpu: &Gpu) -> Result<Option<String>> {
    let full = scene.count();
    if scene.count_given || !gpu.is_software() || full <= SOFTWARE_COUNT {
        return Ok(None);
    }
    scene.set_count(SOFTWARE_COUNT)?;
    let notice = format!("No GPU in use, so showing {SOFTWARE_COUNT} of {full} boids (see --count).");
    eprintln!("{notice}");
    Ok(Some(notice))
}
