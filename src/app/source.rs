//! Where the open scene came from, and whether its file has been saved again.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::count::resize_world;
use super::settings::{MAX_LINK_LENGTH, Settings};
use crate::error::{Error, Result};
use crate::flock::Animal;
use crate::scene::{BUILT_IN, BuiltIn, LoadedScene, Overrides, Scene, link};

/// Every world is taken to be large enough for this many boids.
const MIN_WORLD_SIZED_FOR: u32 = 100;

/// The scene that the viewer opens with.
pub(crate) struct InitialScene {
    pub source: Source,
    pub scene: Scene,
    /// The boids of `--init`.
    pub boids: Option<Vec<Animal>>,
    /// Whether the user chose the number of boids, which is then never lowered for a software adapter.
    pub is_count_chosen: bool,
    /// The count that the world is sized for, or `None` if that is the same as in the source.
    pub world_sized_for: Option<u32>,
}

impl InitialScene {
    /// The first of the built-in scenes.
    pub fn default_scene(overrides: Overrides) -> Result<Self> {
        let mut source = Source::named(BUILT_IN[0].name, overrides);
        let LoadedScene { scene, is_count_chosen } = source.read()?;
        Ok(Self { source, scene, boids: None, is_count_chosen, world_sized_for: None })
    }

    /// The scene that was open when the viewer last closed. Of the overrides, only the count is applied here. It gets
    /// a world of the size that a fresh start with that count would have.
    pub fn restored(settings: &Settings, overrides: Overrides) -> Self {
        let (last, count, mut scene) = (&settings.viewer, overrides.count, settings.scene.clone());
        let mut source = Source { stamp: last.stamp.clone(), ..Source::named(&last.opened, overrides) };
        let mut sized_for = last.world_sized_for;
        if let Some(count) = count {
            sized_for = if source.read().is_ok() { source.world_sized_for } else { count.max(sized_for) };
            resize_world(&mut scene, last.world_sized_for, sized_for);
            scene.share_count(count);
        }
        Self { source, scene, boids: None, is_count_chosen: last.count_chosen, world_sized_for: Some(sized_for) }
    }
}

pub(crate) struct Source {
    /// A built-in scene's name, or a path as it was given.
    pub(super) name: String,
    pub(super) file: Option<PathBuf>,
    link: Option<String>,
    /// The file's stamp when the file was last read.
    pub(super) stamp: String,
    /// The file's stamp at the last call of `was_saved`.
    polled_stamp: Option<String>,
    pub(super) overrides: Overrides,
    /// The count that the source's world is sized for. `read` sets it.
    pub(super) world_sized_for: u32,
}

/// Text that changes whenever the file is saved. It is `None` while the file is missing, as it is in the middle of many
/// editors' saves.
fn stamp(path: &Path) -> Option<String> {
    let about = path.metadata().ok().filter(|about| about.is_file())?;
    Some(format!("{} {}", about.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos(), about.len()))
}

impl Source {
    pub fn named(name: &str, overrides: Overrides) -> Self {
        match BuiltIn::named(name) {
            Some(built_in) => Self::new(built_in.name.into(), None, overrides),
            None => Self::file(Path::new(name), overrides),
        }
    }

    /// `path` may also be a link. In a browser, a file arrives as a link with the file's name before the `#`.
    pub(super) fn file(path: &Path, overrides: Overrides) -> Self {
        if let Some(link) = path.to_str().filter(|text| link::is_link(text)) {
            let name = link.split('#').next().filter(|name| !name.is_empty() && !name.contains('/'));
            return Self { link: Some(link.into()), ..Self::new(name.unwrap_or("link").into(), None, overrides) };
        }
        let file = std::path::absolute(path).unwrap_or_else(|_| path.into());
        Self::new(path.display().to_string(), Some(file), overrides)
    }

    fn new(name: String, file: Option<PathBuf>, overrides: Overrides) -> Self {
        let stamp = file.as_deref().and_then(stamp).unwrap_or_default();
        Self { name, file, link: None, stamp, polled_stamp: None, overrides, world_sized_for: MIN_WORLD_SIZED_FOR }
    }

    pub(super) fn is_built_in(&self) -> bool {
        self.file.is_none() && self.link.is_none()
    }

    /// The name from which `named` makes this source again.
    pub(super) fn address(&self) -> String {
        let link = self.link.clone().filter(|link| link.len() <= MAX_LINK_LENGTH);
        self.file.as_ref().map(|path| path.display().to_string()).or(link).unwrap_or_else(|| self.name.clone())
    }

    /// Reads the scene and applies the overrides.
    pub(super) fn read(&mut self) -> Result<LoadedScene> {
        let loaded = match (&self.file, &self.link) {
            // Reading a pipe or a terminal might never end.
            (Some(path), _) if path.exists() && !path.is_file() => {
                return Err(Error::file(format!("{} is a folder or a device; name a scene file", self.name)));
            }
            (Some(path), _) => LoadedScene::open(path)?,
            (None, Some(link)) => LoadedScene::from_link(link)?,
            (None, None) => LoadedScene::built_in(&self.name)?,
        };
        let (own_count, path) = (loaded.scene.count(), self.file.as_deref().unwrap_or(Path::new("")));
        let scene = self.overrides.apply(loaded.scene).map_err(|error| Scene::locate_error(path, error))?;
        self.world_sized_for = scene.count().max(own_count).max(MIN_WORLD_SIZED_FOR);
        Ok(LoadedScene { scene, is_count_chosen: loaded.is_count_chosen || self.overrides.sets_count() })
    }

    /// Returns true once for each save of the file. It waits until two calls in a row find the same stamp, so that a
    /// half-written file is not read.
    pub(super) fn was_saved(&mut self) -> bool {
        let now = self.file.as_deref().and_then(stamp);
        let is_steady = now == self.polled_stamp;
        self.polled_stamp.clone_from(&now);
        match now {
            Some(now) if is_steady && now != self.stamp => {
                self.stamp = now;
                true
            }
            _ => false,
        }
    }
}
