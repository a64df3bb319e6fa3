//! The parts of saving a checkpoint or a screenshot that all platforms share.

use super::live_run::LiveRun;
use crate::error::{Error, Result};
use crate::io::Provenance;
use crate::render::{Camera, Exposure, Picture, Pixels, Size};
use crate::scene::{self, MAX_TIME, Scene};
use crate::sim::PendingCheckpoint;

pub(super) type Save = fn(&mut LiveRun) -> Result<Saved>;

/// What the user is told after a save.
pub(super) struct Saved {
    pub message: String,
    /// The command that films what was saved.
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

/// A camera's settings, for a film that starts at this moment.
fn view_from_now(run: &LiveRun, camera: &Camera) -> scene::Camera {
    run.scene
        .camera_seeing(scene::Camera { start: Some(run.simulation.time().min(MAX_TIME) as f32), ..camera.settings() })
}

/// A checkpoint that opens, and is filmed, with the view that is on screen.
pub(super) fn checkpoint_with_view(run: &mut LiveRun) -> PendingCheckpoint {
    let mut checkpoint = run.simulation.request_checkpoint();
    if let Some(camera) = &run.camera {
        checkpoint.scene.camera = view_from_now(run, camera);
    }
    checkpoint
}

/// What a picture or a video records of the run. `still` is the camera of a picture of this moment.
pub(super) fn provenance(run: &LiveRun, still: Option<&Camera>) -> Provenance {
    match still.filter(|_| run.follows_from_seed) {
        Some(camera) => {
            let scene = Scene { camera: view_from_now(run, camera), ..run.scene.clone() };
            Provenance::new(&run.gpu, &scene, &format!("stormo render SCENE --size {}", run.canvas.size))
        }
        None if run.simulation.playback().is_some() => {
            Provenance::new(&run.gpu, &run.scene, "stormo SCENE --tracks FILE")
        }
        None => Provenance::new(&run.gpu, &run.scene, "stormo SCENE (a run that was changed as it went will differ)"),
    }
}

/// The view as `stormo render` would draw it, without the panel.
pub(super) struct Screenshot {
    pub size: Size,
    pub pixels: Pixels,
    pub provenance: Provenance,
}

impl Screenshot {
    pub fn take(run: &mut LiveRun) -> Result<Self> {
        let camera = run.unframed_camera().ok_or_else(|| Error::option("there is no picture yet; try again"))?;
        let size = run.canvas.size;
        let mut picture = Picture::new(run.simulation.flock(), run.meshes(), size, false)?;
        picture.expose(&mut run.simulation.indexed, &camera, Exposure::single(1.0))?;
        Ok(Self { size, pixels: picture.pixels(), provenance: provenance(run, Some(&camera)) })
    }
}
