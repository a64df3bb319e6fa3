//! Where the open scene came from, and whether its file has been saved again.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::crowd::Crowd;
use super::memory::{MAX_OPENED, Settings};
use crate::error::{Error, Result};
use crate::flock::Animal;
use crate::scene::{BUILT_IN, BuiltIn, Overrides, Scene, link};

/// Every stage has room for this many.
const LEAST_ROOM: u32 = 100;

/// A scene to start.
pub(crate) struct Opening {
    pub source: Source,
    pub scene: Scene,
    /// From `--init`.
    pub boids: Option<Vec<Animal>>,
    /// The count that its stage is made for, if not its source's.
    pub room: Option<u32>,
}

impl Opening {
    pub fn usual(overrides: Overrides) -> Result<Self> {
        let mut source = Source::named(BUILT_IN[0].name, overrides);
        Ok(Self { scene: source.read()?, source, boids: None, room: None })
    }

    /// As the viewer was left. Of the overrides only the count is applied, and it gets the stage that it would afresh.
    pub fn recalled(left: &Settings, overrides: Overrides) -> Self {
        let (count, mut scene) = (overrides.count, left.scene.clone());
        let mut source = Source { stamp: left.viewer.stamp.clone(), ..Source::named(&left.viewer.opened, overrides) };
        let mut crowd = Crowd { mix: Vec::new(), room: left.viewer.room };
        if let Some(count) = count {
            crowd.make_room(&mut scene, source.read().map_or(count.max(left.viewer.room), |_| source.room));
            scene.share_count(count);
        }
        Self { source, scene, boids: None, room: Some(crowd.room) }
    }
}

pub(crate) struct Source {
    /// A built-in scene's name, or a path as it was given.
    pub(super) name: String,
    pub(super) file: Option<PathBuf>,
    link: Option<String>,
    /// Of the file when it was last read, and when it was last looked at.
    pub(super) stamp: String,
    seen: Option<String>,
    pub(super) overrides: Overrides,
    /// The count that its stage is made for, once it has been read.
    pub(super) room: u32,
}

/// Changes whenever the file is saved. `None` while there is none, as in the middle of many editors' saves.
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

    /// Also takes a link. One that was made from a file starts with its name.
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
        Self { name, file, link: None, stamp, seen: None, overrides, room: LEAST_ROOM }
    }

    pub(super) fn is_built_in(&self) -> bool {
        self.file.is_none() && self.link.is_none()
    }

    /// What `named` takes to find it again.
    pub(super) fn address(&self) -> String {
        let link = self.link.clone().filter(|link| link.len() <= MAX_OPENED);
        self.file.as_ref().map(|path| path.display().to_string()).or(link).unwrap_or_else(|| self.name.clone())
    }

    pub(super) fn read(&mut self) -> Result<Scene> {
        let scene = match &self.file {
            None => self.link.as_deref().map_or_else(|| Scene::built_in(&self.name), Scene::from_link)?,
            // Reading a pipe or a terminal might never end.
            Some(path) if path.exists() && !path.is_file() => {
                return Err(Error::file(format!("{} is a folder or a device; name a scene file", self.name)));
            }
            Some(path) => Scene::open(path)?,
        };
        let own = scene.count();
        let blamed = |error: Error| Scene::blame(self.file.as_deref().unwrap_or(Path::new("")), error);
        self.overrides.apply(scene).map_err(blamed).inspect(|scene| self.room = scene.count().max(own).max(LEAST_ROOM))
    }

    /// True once for each save, and only when two looks in a row agree, so that half a file is not read.
    pub(super) fn was_saved(&mut self) -> bool {
        let now = self.file.as_deref().and_then(stamp);
        let is_steady = std::mem::replace(&mut self.seen, now.clone()) == now;
        now.filter(|now| is_steady && *now != self.stamp).map(|now| self.stamp = now).is_some()
    }
}
