//! The part of the viewer that needs no window: the live run, the scene that it came from, and the other scenes that
//! the user has edited.
//!
//! This file holds that state, and moves it on at each frame. Each file beside it adds the methods for one job.

mod actions;
mod edits;
mod keys;
mod models;
mod scenes;

use std::rc::Rc;

use glam::Vec2;
use web_time::Instant;

use self::scenes::Visited;
use super::clock::Tick;
use super::comparison::Comparison;
use super::count::LiveCount;
use super::live_run::LiveRun;
use super::save::Saved;
use super::source::Source;
use super::tools::Tools;
use super::undo::UndoHistory;
use super::video::VideoExport;
use crate::error::{Error, Result};
use crate::message::tell;
use crate::render::Framing;
use crate::scene::Scene;
use crate::sim::InitialState;

/// The pace of slow motion, as a share of the usual.
const SLOW_MOTION: f32 = 0.25;
/// The time constant with which the picture makes way for the panel, in seconds.
const FRAMING_SECONDS: f32 = 0.1;

pub(super) struct Workspace {
    /// A video that is being written. Meanwhile the run replays for it, and cannot be changed.
    pub video: Option<VideoExport>,
    pub source: Source,
    /// The scene as its source gives it. A setting's reset button restores the value from here.
    pub defaults: Scene,
    pub undo: UndoHistory,
    pub tools: Tools,
    pub paused: bool,
    /// Whether it was the viewer that paused, and not the user.
    is_pause_temporary: bool,
    pub is_slow: bool,
    pub comparison: Option<Comparison>,
    /// The outcome of a save, which the user has yet to be shown.
    pub saved: Option<Saved>,
    /// Why the last change was refused.
    pub refusal: Option<String>,
    /// Something that the user has yet to be told.
    pub notice: Option<String>,
    /// Why the scene's file could not be reloaded. The next save of the file replaces this.
    pub file_error: Option<String>,
    /// Where the pointer hovers over the picture, or is held on it.
    pub pointing: Option<Vec2>,
    count: LiveCount,
    /// The scene as it was when a key was last added, and that key's time.
    last_keyed: Option<(Scene, f32)>,
    /// What a reset starts from. It becomes the seed when the user changes the count or the dimensions.
    state: Rc<InitialState>,
    /// The scenes that are not open.
    visited: Vec<Visited>,
    /// The value of `--count`, which also applies to the built-in scenes that the user switches to.
    count_option: Option<u32>,
    /// The framing in use, and when it last moved, if it is still on its way. `None` before the first frame.
    framing: Option<(Framing, Option<Instant>)>,
    /// When the last frame was drawn. It is `None` when the run must not catch up on the time since then: before the
    /// first frame, and after a pause or while the window was hidden.
    pub last_frame: Option<Instant>,
    /// When the camera's easing last advanced, or began.
    last_easing: Instant,
    // Fields drop in order, so this one is last: it holds the device.
    pub run: LiveRun,
}

/// Turns an input error into a message for the panel, so that the run can go on. Other errors are passed on.
fn input_error_message(result: Result<()>) -> Result<Option<String>> {
    match result {
        Err(Error::Input(why)) => Ok(Some(why.to_string())),
        other => other.map(|()| None),
    }
}

impl Workspace {
    /// The settings as the user last made them.
    pub fn scene(&self) -> &Scene {
        &self.run.scene
    }

    /// What to tell the user, if the count was lowered for a software adapter.
    pub fn lowered_count_notice(&self) -> Option<String> {
        self.count.lowered_notice(self.scene())
    }

    /// The number of boids that the scene opens with here.
    pub fn default_count(&self) -> u32 {
        if self.lowered_count_notice().is_some() { self.scene().count() } else { self.defaults.count() }
    }

    /// Whether the world grew for more boids than there now are.
    pub fn is_world_oversized(&self) -> bool {
        self.count.smaller_world_count(self.scene(), self.source.world_sized_for).is_some()
    }

    fn check_no_video(&self) -> Result<()> {
        if self.video.is_some() {
            Err(Error::conflict("a video is being saved; wait for it, or cancel it"))
        } else {
            Ok(())
        }
    }

    fn set_paused(&mut self, paused: bool) {
        (self.paused, self.is_pause_temporary) = (paused, false);
    }

    /// Pauses until something has been saved, or another scene is opened.
    pub fn pause_for_now(&mut self) {
        self.is_pause_temporary |= !self.paused;
        self.paused = true;
    }

    fn end_temporary_pause(&mut self) {
        self.set_paused(self.paused && !self.is_pause_temporary);
    }

    /// `place` is where the pointer hovers or is held, if anywhere.
    pub fn set_pointer(&mut self, place: Option<Vec2>) {
        self.pointing = place;
        self.run.pointer = match (place, &self.run.camera) {
            (Some(place), Some(camera)) => self.tools.pointer(self.scene(), camera, place),
            _ => None,
        };
    }

    /// Eases the view toward a part of the picture. Call it at every frame.
    pub fn frame_within(&mut self, wanted: Framing) {
        let (framing, last_move) = self.framing.unwrap_or((wanted, None));
        let seconds = last_move.map_or(0.0, |last_move| last_move.elapsed().as_secs_f32());
        let framing = framing.toward(wanted, 1.0 - (-seconds / FRAMING_SECONDS).exp());
        self.framing = Some((framing, (framing != wanted).then(Instant::now)));
        if let Some(camera) = &mut self.run.camera {
            camera.framing = framing;
        }
    }

    /// Takes in what has been read back from the GPU, and highlights a boid that a click has found.
    pub fn poll(&mut self) -> Result<()> {
        self.run.poll()?;
        if let Some(picked) = self.run.take_pick()? {
            let mut scene = self.scene().clone();
            scene.look.highlight = picked;
            self.edit(scene)?;
        }
        self.advance_comparison()
    }

    /// Takes the steps that have fallen due since `last_frame`, and moves the camera.
    pub fn advance(&mut self, last_frame: Option<Instant>) -> Result<()> {
        let (now, is_playing) = (Instant::now(), !self.paused && self.video.is_none());
        self.last_frame = is_playing.then_some(now);
        let pace = if self.is_slow { SLOW_MOTION } else { 1.0 };
        let advanced = match last_frame {
            Some(last_frame) if is_playing => self.run.advance_by_wall_time((now - last_frame).as_secs_f32(), pace),
            _ => self.run.advance(Tick::default()),
        };
        if let Some(why) = input_error_message(advanced)? {
            self.refusal = Some(why);
            self.set_paused(true);
        }
        if let Some(camera) = &mut self.run.camera {
            self.run.easing.advance((now - self.last_easing).as_secs_f32(), camera);
            self.last_easing = now;
        }
        if let Some(outcome) = self.video.as_mut().and_then(|video| video.advance(&mut self.run).transpose()) {
            self.end_video(outcome)?;
        }
        Ok(())
    }

    /// Whether the picture will change with no input from the user.
    pub fn needs_another_frame(&self) -> bool {
        let is_reframing = matches!(self.framing, Some((_, Some(_))));
        !self.paused || self.video.is_some() || is_reframing || self.run.needs_another_frame()
    }

    /// Returns the run to where it was when the video was asked for.
    fn end_video(&mut self, outcome: Result<Saved>) -> Result<()> {
        let Some(video) = self.video.take() else { return Ok(()) };
        self.report(outcome);
        self.refusal = input_error_message(self.run.seek(video.last_step))?;
        Ok(())
    }

    /// A failure to save is shown in the window, and the run goes on.
    fn report(&mut self, outcome: Result<Saved>) {
        let saved = outcome.unwrap_or_else(|error| Saved::failed(&error));
        tell(&saved.to_string());
        // After a failure the moment is held, so that it can be saved under another name.
        if !saved.is_failure {
            self.end_temporary_pause();
        }
        (self.saved, self.last_frame) = (Some(saved), None);
    }
}
