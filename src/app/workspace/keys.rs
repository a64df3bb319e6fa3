//! Adds keys in time to the open scene.

use super::{Workspace, input_error_message};
use crate::error::{Error, Result};
use crate::scene::Scene;

impl Workspace {
    /// Takes in the panel's edit of the scene as it was shown at a time. Changing a keyed setting keys it at that time,
    /// so the run pauses, or a drag would leave a key at every frame.
    pub fn edit_at(&mut self, seconds: f64, shown: Scene) -> Result<()> {
        match self.scene().with_edit_at(seconds, shown.clone()) {
            Ok(scene) => {
                if scene.keys != shown.keys {
                    self.set_paused(true);
                }
                self.edit(scene)
            }
            Err(error) => input_error_message(Err(error)).map(|refusal| self.refusal = refusal),
        }
    }

    /// Keys the view, and each setting that is keyed already or has been changed since the last key was added.
    pub(super) fn add_key(&mut self) -> Result<()> {
        self.set_paused(true);
        self.run.take_steps(0)?;
        let camera = self.run.camera.as_ref().ok_or_else(|| Error::option("there is no view yet; try again"))?;
        let (mut scene, seconds) = (self.scene().clone(), self.run.simulation.time());
        match &self.last_keyed {
            Some((before, time)) => scene.key_settings(seconds, before, Some(*time))?,
            None => scene.key_settings(seconds, &self.defaults, None)?,
        }
        scene.key_view(seconds, camera.settings())?;
        self.undoably(|workspace| workspace.change(scene))?;
        self.last_keyed = Some((self.scene().clone(), seconds as f32));
        Ok(())
    }
}
