//! What every output records of the run that made it.

use std::path::Path;

use crate::gpu::Gpu;
use crate::scene::Scene;

pub(super) const SCENE_KEY: &str = "stormo_scene";
pub(super) const FIRST_WORDS: &str = "# Made by Stormo";
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone)]
pub(crate) struct Provenance {
    adapter: String,
    seed: i64,
    command: String,
    scene: String,
}

impl Provenance {
    /// `command` is a command line that makes the output again, with the word SCENE in place of the scene's file. It
    /// names no output, so that one run gives the same bytes under any name.
    pub fn new(gpu: &Gpu, scene: &Scene, command: &str) -> Self {
        Self::on(&gpu.name(), scene, command)
    }

    /// `new`, for work that may have needed no GPU. `adapter` names what did it.
    pub fn on(adapter: &str, scene: &Scene, command: &str) -> Self {
        let mut scene = scene.clone();
        scene.anchor_models(Path::new(""));
        let on_one_line = |text: &str| text.replace(char::is_control, "\u{fffd}");
        Self {
            adapter: on_one_line(adapter),
            seed: scene.run.seed,
            command: on_one_line(command),
            scene: scene.to_toml(),
        }
    }

    /// The scene file, with the version, the adapter and the command in comments at its top.
    pub fn text(&self) -> String {
        let Self { adapter, command, scene, .. } = self;
        let which = if command.contains(" SCENE") { "  # SCENE is this file" } else { "" };
        format!("{FIRST_WORDS} {VERSION} on {adapter}\n# {command}{which}\n{scene}")
    }

    /// The same as keys and values, for a format that has named fields.
    pub(super) fn entries(&self) -> [(&'static str, String); 5] {
        [
            ("stormo_version", VERSION.into()),
            ("stormo_adapter", self.adapter.clone()),
            ("stormo_seed", self.seed.to_string()),
            ("stormo_command", self.command.clone()),
            (SCENE_KEY, self.text()),
        ]
    }
}
