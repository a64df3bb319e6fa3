//! The parts of saving a scene or a screenshot that all platforms share.

use super::live_run::LiveRun;
use crate::error::{Error, Result};
use crate::io::Provenance;
use crate::render::{Camera, Exposure, Picture, Pixels, Size};
use crate::scene::{self, Scene};

pub(super) type Save = fn(&mut LiveRun, &Camera) -> Result<Saved>;

/// What the user is told after a save.
pub(super) struct Saved {
    pub message: String,
    /// The command that films a saved scene.
    pub command: Option<String>,
    pub is_failure: bool,
}

impl Saved {
    pub fn with_message(message: impl Into<String>) -> Self {
        Self { message: message.into(), command: None, is_failure: false }
    }

    pub fn failed(error: &Error) -> Self {
        Self { message: format!("Not saved: {error}"), command: None, is_failure: true }
    }
}

impl std::fmt::Display for Saved {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", self.message)?;
        if let Some(command) = &self.command {
            write!(out, "\n{command}")?;
        }
        Ok(())
    }
}

/// A scene that repeats this run from its seed, and whose film starts at this moment. `None` if no scene can.
pub(super) fn replay_scene(run: &LiveRun, camera: &Camera) -> Option<Scene> {
    let camera = scene::Camera { start: Some(run.simulation.time() as f32), ..camera.settings() };
    Some(Scene { predators: run.replay.predators()?.into(), camera, ..run.simulation.scene().clone() })
}

/// The view as `stormo render` would draw it, without the panel.
pub(super) struct Screenshot {
    pub size: Size,
    pub pixels: Pixels,
    pub provenance: Provenance,
}

impl Screenshot {
    pub fn take(run: &mut LiveRun, camera: &Camera) -> Result<Self> {
        let size = run.canvas.size;
        let mut picture = Picture::new(run.simulation.flock(), run.meshes(), size, false)?;
        picture.expose(&mut run.simulation.indexed, camera, Exposure::single(1.0))?;
        let (scene, command) = match replay_scene(run, camera) {
            Some(scene) => (scene, format!("stormo render SCENE --size {size}")),
            None => (
                run.simulation.scene().clone(),
                "stormo SCENE (the run was changed as it went, and will differ)".into(),
            ),
        };
        Ok(Self { size, pixels: picture.pixels(), provenance: Provenance::new(&run.gpu, &scene, &command) })
    }
}
