//! Changes the open scene, in ways that can be undone.

use std::rc::Rc;

use super::{Workspace, input_error_message};
use crate::app::count::LiveCount;
use crate::app::tools::Tool;
use crate::app::undo::Version;
use crate::error::Result;
use crate::flock::Capacity;
use crate::render::Meshes;
use crate::scene::{self, Scene, Viewpoint};
use crate::sim::{Change, InitialState};

impl Workspace {
    /// Applies the scene as the user has edited it in the panel.
    pub fn edit(&mut self, scene: Scene) -> Result<()> {
        if scene != *self.scene() && self.video.is_none() {
            self.refusal = input_error_message(self.undoably(|workspace| workspace.change(scene)))?;
        }
        Ok(())
    }

    /// Whether the settings differ from those of their source. The view, a picked boid, the picture's quality and a
    /// count that was lowered for a software adapter do not count.
    pub fn is_edited(&self) -> bool {
        let mut scene = self.count.unlowered(self.scene().clone());
        scene.camera = self.defaults.camera.clone();
        (scene.look.quality, scene.look.highlight) = (self.defaults.look.quality, self.defaults.look.highlight);
        // A remembered scene has each rule's code, but not the path that it came from.
        scene.rules.iter_mut().zip(&self.defaults.rules).for_each(|(rule, usual)| rule.file.clone_from(&usual.file));
        scene != self.defaults
    }

    pub(super) fn version(&self) -> Version {
        Version { scene: self.scene().clone(), count: self.count.clone(), state: Rc::clone(&self.state) }
    }

    pub(super) fn undoably(&mut self, edit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.version();
        edit(self)?;
        if before.scene != *self.scene() {
            self.undo.record(before);
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        let (Some(earlier), now) = (self.undo.earlier.last().cloned(), self.version()) else { return Ok(()) };
        self.go_to(earlier)?;
        self.undo.earlier.pop();
        self.undo.later.push(now);
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        let (Some(later), now) = (self.undo.later.last().cloned(), self.version()) else { return Ok(()) };
        self.go_to(later)?;
        self.undo.later.pop();
        self.undo.earlier.push(now);
        Ok(())
    }

    /// The run goes on under another version's settings, unless its dimensions differ.
    fn go_to(&mut self, version: Version) -> Result<()> {
        if self.source.is_played() {
            self.scene().check_only_look_differs(&version.scene)?;
        }
        if version.scene.world.dimensions != self.scene().world.dimensions {
            return self.restart(version, None);
        }
        let times = version.count.world_sized_for as f32 / self.count.world_sized_for as f32;
        self.run.edit(&version.scene, None)?;
        if let Some(camera) = &mut self.run.camera {
            camera.scale_with_world(version.scene.world.growth(times));
        }
        (self.count, self.state) = (version.count, version.state);
        Ok(())
    }

    pub(super) fn change(&mut self, mut scene: Scene) -> Result<()> {
        let mut version = self.version();
        if scene.counts() != self.scene().counts() {
            version.count = LiveCount { species_counts: scene.counts(), is_chosen: true, ..version.count };
            version.count.grow_world(&mut scene);
            version.state = Rc::default();
        }
        if scene.world.dimensions != self.scene().world.dimensions {
            scene.camera = scene::Camera { view: Viewpoint::Free, ..scene.camera };
            version.state = Rc::default();
        }
        self.go_to(Version { scene, ..version })
    }

    pub(super) fn set_count(&mut self, total: u32) -> Result<()> {
        let (mut scene, now) = (self.count.with_species_counts(self.scene().clone()), self.scene().count());
        let capacity = Capacity::of(self.run.gpu.memory_limits()).drawn_beside(now).max(now);
        scene.share_count(total.min(capacity));
        let mut count = LiveCount { is_chosen: true, ..self.count.clone() };
        count.grow_world(&mut scene);
        self.go_to(Version { scene, count, state: Rc::default() })
    }

    /// Starts the run again, seen as it is now. A checkpoint has its own view, which is of that moment.
    pub(super) fn reset(&mut self) -> Result<()> {
        if !matches!(*self.state, InitialState::Checkpoint(_)) {
            self.run.scene.camera = self.run.scene_for_new_run().camera;
        }
        let Version { mut scene, mut count, state } = self.version();
        if let Some(smaller) = count.smaller_world_count(&scene, self.source.world_sized_for) {
            count.size_world_for(&mut scene, smaller);
        }
        self.undoably(|workspace| workspace.restart(Version { scene, count, state }, Some(workspace.run.meshes())))
    }

    /// Starts the run again with the settings and the view of its source. The picture's quality stays.
    pub(super) fn restore_defaults(&mut self) -> Result<()> {
        let mut version = match self.source.read() {
            Ok(opened) => self.version_of_source(opened, self.source.world_sized_for),
            // The file may have gone since it was opened.
            Err(_) => self.version_of(self.defaults.clone(), self.count.is_chosen, self.source.world_sized_for),
        };
        version.scene.look.quality = self.scene().look.quality;
        self.restart(version, None)
    }

    /// A scene that comes from a file that was saved again. The run goes on under it, unless it starts differently.
    pub(super) fn take_reloaded(&mut self, version: Version, has_new_view: bool) -> Result<()> {
        if Change::between(self.scene(), &version.scene).start {
            return self.restart(version, None);
        }
        self.run.edit(&version.scene, Some(Meshes::new(&self.run.gpu, &version.scene)?))?;
        if has_new_view {
            self.run.reset_camera();
        }
        self.count = version.count;
        Ok(())
    }

    /// With no `meshes`, it makes them.
    pub(super) fn restart(&mut self, Version { scene, count, state }: Version, meshes: Option<Meshes>) -> Result<()> {
        let was_flat = self.scene().world.is_flat();
        let meshes = meshes.map_or_else(|| Meshes::new(&self.run.gpu, &scene), Ok)?;
        self.run.restart(&scene, &state, meshes)?;
        if scene.world.is_flat() != was_flat {
            self.tools.tool = Tool::default_for(&scene);
        }
        (self.count, self.state, self.last_frame) = (count, state, None);
        Ok(())
    }
}
