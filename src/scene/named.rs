//! Finds the scene that a user names.

use std::path::Path;

use super::{BUILT_IN, BuiltIn, LoadedScene, Scene, link};
use crate::error::{Error, Result};
use crate::message::suggest;

impl LoadedScene {
    /// A built-in scene, a link to a scene, or a file.
    pub fn named(name: &str) -> Result<Self> {
        let path = Path::new(name);
        if BuiltIn::named(name).is_some() {
            Self::built_in(name)
        } else if link::is_link(name) {
            Self::from_link(name)
        } else if path.exists() || path.extension().is_some() || path.components().count() > 1 {
            Self::open(path)
        } else {
            let advice = suggest(name, &BUILT_IN.map(|built_in| built_in.name));
            Err(Error::option(format!("`{name}` is not a built-in scene or a file; {advice}")))
        }
    }
}

impl Scene {
    /// Whatever a command takes as its SCENE: a built-in scene's name, a link to a scene, or a file's path.
    pub fn named(name: &str) -> Result<Self> {
        Ok(LoadedScene::named(name)?.scene)
    }
}
