//! What each action does to the workspace.

use glam::Vec2;
use web_time::Instant;

use super::models::note_on_models;
use super::{Workspace, input_error_message};
use crate::app::action::{Action, SaveKind};
use crate::app::easing::CameraEasing;
use crate::app::live_run::LiveRun;
use crate::app::platform;
use crate::app::save::Saved;
use crate::app::source::Source;
use crate::app::tools::Tool;
use crate::app::video::VideoExport;
use crate::error::{Error, Result};
use crate::scene::{BUILT_IN, Neighbors, Overrides, Scene, Viewpoint};

impl Workspace {
    pub fn act(&mut self, action: Action) -> Result<()> {
        if !self.run.easing.is_moving() {
            self.last_easing = Instant::now();
        }
        let outcome = match action {
            Action::Browse | Action::CheckGpu | Action::ToggleFullScreen | Action::TogglePanel => return Ok(()),
            Action::ToggleHelp | Action::Back | Action::FocusPanel | Action::FindSetting => return Ok(()),
            Action::AskForName(_) | Action::ScalePanel(_) | Action::OpenModel(_) | Action::EditRule(_) => return Ok(()),
            Action::CancelVideo => self.end_video(Ok(Saved::with_message("The video was canceled."))),
            _ => self.check_no_video().and_then(|()| self.perform(action)),
        };
        self.refusal = input_error_message(outcome)?;
        Ok(())
    }

    fn move_camera(&mut self, action: &Action) {
        let (is_flat, has_predators) = (self.scene().world.is_flat(), self.scene().has_predators());
        let (bounds, run) = (self.run.bounds(), &mut self.run);
        match (action, &mut run.camera) {
            (&Action::Orbit(drag), _) if !is_flat => run.easing.orbit += drag,
            (&Action::Orbit(drag) | &Action::Pan(drag), _) => run.easing.pan += drag,
            (Action::Zoom(factor), _) => run.easing.zoom += factor.ln().clamp(-5.0, 5.0),
            (Action::Frame, Some(camera)) => {
                camera.frame(&bounds, run.canvas.size.aspect());
                run.easing = CameraEasing::default();
            }
            (Action::NextView, Some(camera)) if !is_flat => {
                let mut later = Viewpoint::ALL.iter().skip(camera.viewpoint() as usize + 1);
                let next = later.find(|view| has_predators || **view != Viewpoint::Predator);
                run.set_view(*next.unwrap_or(&Viewpoint::Free));
            }
            _ => {}
        }
    }

    fn perform(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Orbit(_) | Action::Pan(_) | Action::Zoom(_) | Action::Frame | Action::NextView => {
                self.move_camera(&action);
            }
            Action::View(view) if !self.scene().world.is_flat() => {
                self.run.set_view(view);
                if view == Viewpoint::Predator && !self.scene().has_predators() {
                    return self.perform(Action::TogglePredators);
                }
            }
            Action::Ride(id) => {
                self.run.set_view(Viewpoint::Boid);
                self.run.camera.iter_mut().for_each(|camera| camera.ride = id);
            }
            Action::Click(place) if self.tools.tool != Tool::Obstacle => self.run.pick(place),
            Action::Count(count) => return self.undoably(|workspace| workspace.set_count(count)),
            Action::RestoreDefaults => return self.undoably(Self::restore_defaults),
            Action::Reset => return self.reset(),
            Action::AddKey => return self.add_key(),
            Action::Undo => return self.undo(),
            Action::Redo => return self.redo(),

            Action::TogglePause => self.set_paused(!self.paused),
            Action::ToggleSlowMotion => self.is_slow = !self.is_slow,
            Action::Step => {
                self.set_paused(true);
                return self.run.take_steps(1);
            }
            Action::Seek(step) => {
                self.set_paused(true);
                return self.run.seek(step);
            }
            Action::Skip(seconds) => {
                let steps = (seconds * self.scene().run.rate as f32).round() as i32;
                return self.perform(Action::Seek(self.run.position().saturating_add_signed(steps)));
            }

            Action::OpenScene(index) => {
                let overrides = Overrides { count: self.count_option, ..Overrides::default() };
                return self.switch_to(Source::named(BUILT_IN[index].name, overrides));
            }
            Action::OpenExperiment(index) => return self.open_experiment(index),
            Action::OpenFile(path) => return self.switch_to(Source::file(&path, Overrides::default())),
            Action::OpenTracks(file) => return self.switch_to(Source::tracks(&file)?),
            Action::Save(SaveKind::Moment, _) | Action::CopyLink if self.source.is_played() => {
                return Err(Error::option(
                    "a track file is no run to go on from; save a picture, a video or the settings",
                ));
            }
            Action::OpenCheckpoint(name, bytes) => return self.switch_to(Source::in_memory(name, bytes)),
            Action::Save(SaveKind::Moment, path) => return self.save_scene(|run| platform::save_moment(run, &path)),
            Action::Save(SaveKind::Settings, path) => {
                return self.save_scene(|run| platform::save_settings(run, &path));
            }
            Action::Save(SaveKind::Picture, path) => return self.save(|run| platform::save_picture(run, &path)),
            Action::Save(SaveKind::Video, path) => match VideoExport::start(&mut self.run, &path) {
                Ok(video) => self.video = Some(video),
                Err(error) => self.report(Err(error)),
            },
            Action::Screenshot => return self.save(platform::screenshot),
            Action::CopyLink => return platform::COPY_LINK.map_or(Ok(()), |copy_link| self.save_scene(copy_link)),
            edit => {
                let scene = self.scene_after(&edit)?;
                return self.undoably(|workspace| workspace.change(scene));
            }
        }
        Ok(())
    }

    /// The scene as an action leaves it, for the actions that only edit the scene.
    fn scene_after(&self, action: &Action) -> Result<Scene> {
        let (mut scene, center) = (self.scene().clone(), self.run.bounds().center);
        match (action, &self.run.camera) {
            (Action::Click(place), Some(camera)) => {
                self.tools.toggle_obstacle(&mut scene, self.run.simulation.flock(), camera, *place, center)?
            }
            (Action::DropObstacle, Some(camera)) => {
                let offset = 0.8 * camera.framing.scale * (Vec2::new(fastrand::f32(), fastrand::f32()) - 0.5);
                self.tools.place_obstacle(&mut scene, camera, camera.framing.center + offset, center)?;
            }
            (Action::ClearObstacles, _) => scene.obstacles.clear(),
            (Action::TogglePredators, _) => {
                let enabled = !scene.has_predators();
                // Their times are cleared too, so that the switch acts at once.
                for predator in &mut scene.predators {
                    (predator.enabled, predator.start, predator.stop) = (enabled, 0.0, None);
                }
            }
            (Action::ToggleNearest, _) => {
                let by_radius = scene.species[0].neighbors == Neighbors::Radius;
                let neighbors = if by_radius { Neighbors::Nearest } else { Neighbors::Radius };
                scene.species.iter_mut().for_each(|species| species.neighbors = neighbors);
            }
            _ => {}
        }
        Ok(scene)
    }

    /// `save`, for a file or a link that holds the scene but not its models.
    fn save_scene(&mut self, write: impl FnOnce(&mut LiveRun) -> Result<Saved>) -> Result<()> {
        self.save(|run| {
            let mut saved = write(run)?;
            saved.message.extend(note_on_models(&run.scene).map(|note| format!(" {note}")));
            Ok(saved)
        })
    }

    fn save(&mut self, write: impl FnOnce(&mut LiveRun) -> Result<Saved>) -> Result<()> {
        // Files can hold only a whole step.
        self.run.take_steps(0)?;
        self.run.simulation.cancel_step();
        let outcome = write(&mut self.run);
        self.report(outcome);
        Ok(())
    }

    /// Records the result of an experiment's run, and then starts the run that it is to be compared with, or pauses.
    pub(super) fn advance_comparison(&mut self) -> Result<()> {
        let Some(comparison) = self.comparison.as_mut().filter(|_| self.video.is_none()) else { return Ok(()) };
        if !comparison.record(&self.run) {
            return Ok(());
        }
        if comparison.is_done() {
            self.pause_for_now();
            return Ok(());
        }
        self.set_paused(false);
        self.act(Action::ToggleNearest).and_then(|()| self.act(Action::Reset))
    }
}
