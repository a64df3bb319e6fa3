//! Where the open scene came from, and whether its file has been saved again.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use super::count::resize_world;
use super::settings::{KeptScene, MAX_LINK_LENGTH};
use crate::error::{Error, Result};
use crate::flock::Playback;
use crate::io::{Purpose, TrackFile, TrackOptions, is_checkpoint, open_playback};
use crate::scene::{BUILT_IN, BuiltIn, LoadedScene, Overrides, Scene, link};
use crate::sim::{Checkpoint, InitialState};

/// Every world is taken to be large enough for this many boids.
const MIN_WORLD_SIZED_FOR: u32 = 100;

/// The scene that the viewer opens with.
pub(crate) struct InitialScene {
    pub source: Source,
    pub scene: Scene,
    pub state: InitialState,
    /// Whether the user chose the number of boids, which is then never lowered for a software adapter.
    pub is_count_chosen: bool,
    /// If the scene is as an earlier launch left it: the count that its world is sized for.
    pub remembered_world: Option<u32>,
}

impl InitialScene {
    /// The first of the built-in scenes.
    pub fn default_scene(overrides: Overrides) -> Result<Self> {
        Self::of(Source::named(BUILT_IN[0].name, overrides))
    }

    /// The scene as its source gives it.
    pub fn of(mut source: Source) -> Result<Self> {
        let Opened { scene, is_count_chosen, state } = source.read()?;
        Ok(Self { source, scene, state, is_count_chosen, remembered_world: None })
    }

    /// A scene as an earlier launch left it. Of the overrides, only the count is applied here. It gets a world of the
    /// size that a fresh start with that count would have.
    pub fn restored(kept: &KeptScene, overrides: Overrides) -> Self {
        let (last, count, mut scene) = (&kept.state, overrides.count, kept.scene.clone());
        let mut source = Source { stamp: last.stamp.clone(), ..Source::named(&last.opened, overrides) };
        let mut sized_for = last.world_sized_for;
        if let Some(count) = count {
            sized_for = if source.read().is_ok() { source.world_sized_for } else { count.max(sized_for) };
            resize_world(&mut scene, last.world_sized_for, sized_for);
            scene.share_count(count);
        }
        let (state, is_count_chosen) = (InitialState::Seed, last.count_chosen);
        Self { source, scene, state, is_count_chosen, remembered_world: Some(sized_for) }
    }
}

/// What a source holds.
pub(super) struct Opened {
    pub scene: Scene,
    pub is_count_chosen: bool,
    pub state: InitialState,
}

impl Opened {
    /// Whether its state suits an edited scene too.
    pub fn can_start(&self, scene: &Scene) -> bool {
        self.scene.counts() == scene.counts() && self.scene.world.dimensions == scene.world.dimensions
    }
}

#[derive(Clone)]
pub(crate) struct Source {
    /// A built-in scene's name, or a path as it was given.
    pub(super) name: String,
    pub(super) file: Option<PathBuf>,
    link: Option<String>,
    /// A checkpoint that a browser has read.
    bytes: Option<Rc<[u8]>>,
    /// A track file that has been read, and the scene that shows it.
    played: Option<(Scene, Arc<Playback>)>,
    /// Those of its scene's rules, which are watched too.
    rule_files: Vec<PathBuf>,
    /// The files' stamp when they were last read.
    pub(super) stamp: String,
    /// The files' stamp at the last call of `was_saved`.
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

    pub(super) fn in_memory(name: String, checkpoint: Rc<[u8]>) -> Self {
        Self { bytes: Some(checkpoint), ..Self::new(name, None, Overrides::default()) }
    }

    pub fn played(path: &Path, scene: Scene, playback: Arc<Playback>) -> Self {
        Self { played: Some((scene, playback)), ..Self::new(path.display().to_string(), None, Overrides::default()) }
    }

    /// Reads a track file that the user has dropped or opened, and so has given no options for.
    pub(super) fn tracks(file: &TrackFile) -> Result<Self> {
        if file.is_pipe() {
            return Err(file.refuse("it is a device; name a track file".into()));
        }
        let (scene, playback) = open_playback(file, &TrackOptions::default(), None, Purpose::Drawing)?;
        Ok(Self::played(&file.path, scene, playback.into()))
    }

    pub(super) fn is_played(&self) -> bool {
        self.played.is_some()
    }

    fn new(name: String, file: Option<PathBuf>, overrides: Overrides) -> Self {
        let (world_sized_for, stamp, rule_files) = (MIN_WORLD_SIZED_FOR, String::new(), Vec::new());
        let mut source = Self {
            name,
            file,
            link: None,
            bytes: None,
            played: None,
            rule_files,
            stamp,
            polled_stamp: None,
            overrides,
            world_sized_for,
        };
        source.take_stamp();
        source
    }

    /// Finds which files the scene's rules are in now, and notes the stamp.
    fn take_stamp(&mut self) {
        let loaded = match &self.file {
            Some(path) => (path.is_file() && !is_checkpoint(path)).then(|| LoadedScene::open(path)),
            None => Some(LoadedScene::built_in(&self.name)),
        };
        if let Some(Ok(scene)) = loaded.map(|loaded| self.overrides.apply_unchecked(loaded?.scene)) {
            self.rule_files = scene.rule_files().map(Path::to_owned).collect();
        }
        self.stamp = self.present_stamp().unwrap_or_default();
    }

    /// `None` while any of the files is missing, or if there are none.
    fn present_stamp(&self) -> Option<String> {
        let stamps: Vec<String> =
            self.file.iter().chain(&self.rule_files).map(|path| stamp(path)).collect::<Option<_>>()?;
        match &stamps[..] {
            [] => None,
            [only] => Some(only.clone()),
            // The remembered settings have room for only a short one.
            _ => Some(format!("{:08x}", crc32fast::hash(stamps.join(" ").as_bytes()))),
        }
    }

    /// Its name with no folder.
    pub(super) fn short_name(&self) -> String {
        Path::new(&self.name).file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub(super) fn is_built_in(&self) -> bool {
        self.file.is_none() && self.link.is_none() && self.bytes.is_none() && !self.is_played()
    }

    /// A link, a checkpoint or a track file stands for one exact run, so it does not open with the edits that it was last left with.
    pub fn reopens_as_left(&self) -> bool {
        self.link.is_none() && !self.is_played() && !is_checkpoint(Path::new(&self.name))
    }

    /// Whether the file has been saved again since its stamp was taken.
    pub(super) fn has_changed(&self) -> bool {
        self.present_stamp().is_some_and(|now| now != self.stamp)
    }

    /// The name from which `named` makes this source again.
    pub fn address(&self) -> String {
        let link = self.link.clone().filter(|link| link.len() <= MAX_LINK_LENGTH);
        self.file.as_ref().map(|path| path.display().to_string()).or(link).unwrap_or_else(|| self.name.clone())
    }

    /// Reads the scene and applies the overrides.
    pub(super) fn read(&mut self) -> Result<Opened> {
        if let Some((scene, playback)) = self.played.clone() {
            self.world_sized_for = scene.count();
            return Ok(Opened { scene, is_count_chosen: true, state: InitialState::Tracks(playback) });
        }
        let of_scene =
            |LoadedScene { scene, is_count_chosen }| Opened { scene, is_count_chosen, state: InitialState::Seed };
        let of_checkpoint = |checkpoint: Checkpoint| {
            let scene = checkpoint.scene.clone();
            Opened { scene, is_count_chosen: true, state: InitialState::Checkpoint(checkpoint.into()) }
        };
        let opened = match (&self.file, &self.link, &self.bytes) {
            // Reading a pipe or a terminal might never end.
            (Some(path), ..) if path.exists() && !path.is_file() => {
                return Err(Error::file(format!("{} is a folder or a device; name a scene file", self.name)));
            }
            (Some(path), ..) if is_checkpoint(path) => of_checkpoint(Checkpoint::open(path)?),
            (Some(path), ..) => of_scene(LoadedScene::open(path)?),
            (_, Some(link), _) => of_scene(LoadedScene::from_link(link)?),
            (_, _, Some(bytes)) => of_checkpoint(Checkpoint::from_bytes(&self.name, bytes)?),
            (None, None, None) => of_scene(LoadedScene::built_in(&self.name)?),
        };
        let (own_count, path) = (opened.scene.count(), self.file.as_deref().unwrap_or(Path::new("")));
        let scene = self.overrides.apply(opened.scene).map_err(|error| Scene::locate_error(path, error))?;
        self.world_sized_for = scene.count().max(own_count).max(MIN_WORLD_SIZED_FOR);
        Ok(Opened { scene, is_count_chosen: opened.is_count_chosen || self.overrides.sets_count(), ..opened })
    }

    /// Returns true once for each save of the scene's file or of a rule's. It waits until two calls in a row find the
    /// same stamp, so that a half-written file is not read. A checkpoint is not watched, since reading it again would
    /// end the run on screen.
    pub(super) fn was_saved(&mut self) -> bool {
        let now = self.present_stamp().filter(|_| !self.file.as_deref().is_some_and(is_checkpoint));
        let is_steady = now == self.polled_stamp;
        self.polled_stamp.clone_from(&now);
        match now {
            Some(now) if is_steady && now != self.stamp => {
                self.take_stamp();
                true
            }
            _ => false,
        }
    }
}
