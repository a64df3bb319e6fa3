//! `stormo [SCENE]`, which opens the viewer.

use std::path::Path;

use clap::Args;

use super::options::{SceneOptions, open_scene};
use super::reading::Played;
use super::resume::Resume;
use super::values;
use crate::app::{self, InitialScene, KeptScene, Launch, SettingsStore, Source};
use crate::error::{Error, Result};
use crate::io::Purpose;
use crate::render::Size;
use crate::scene::BUILT_IN;
use crate::sim::InitialState;

#[derive(Args)]
pub(super) struct View {
    /// A built-in scene's name, or a path to a TOML file [default: as the viewer was last left, or fish]
    scene: Option<String>,
    #[command(flatten)]
    resume: Resume,
    #[command(flatten)]
    played: Played,
    /// Frames a second, for a track file with no times
    #[arg(long, value_name = "N", value_parser = values::filmed_fps, conflicts_with = "tracks_fps")]
    fps: Option<f64>,
    /// The window's size [default: as it was last left, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<Size>,
    /// Starts paused
    #[arg(long)]
    paused: bool,
    /// Opens the scene without its remembered edits, in a window of the usual size
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    options: SceneOptions,
}

impl View {
    pub fn run(mut self) -> Result<()> {
        if self.fps.is_some() && self.tracks().is_none() {
            return Err(Error::option("--fps is the rate of a track file here; give --tracks, or leave it out"));
        }
        self.options.tracks_fps = self.options.tracks_fps.or(self.fps);
        let mut store = SettingsStore::open();
        let kept = store
            .settings
            .as_ref()
            .filter(|_| !self.fresh && self.tracks().is_none())
            .and_then(|settings| self.kept(&settings.scenes));
        let initial = match kept.map(|kept| self.restore(InitialScene::restored(kept, self.options.overrides()))) {
            Some(Ok(initial)) => initial,
            None => self.open()?,
            // The options may have been meant for the scene's own settings, so those are tried next.
            Some(Err(why)) => {
                store.notice = Some(format!("The options do not suit the scene as it was left: {why}."));
                self.open().map_err(|_| why)?
            }
        };
        let is_named = self.scene.is_some() || self.checkpoint().is_some() || self.tracks().is_some();
        let Self { fresh, size, paused, options, .. } = self;
        app::run(Launch { initial, is_named, is_fresh: fresh, store, adapter: options.adapter, size, paused })
    }

    fn tracks(&self) -> Option<(&Path, Option<&str>)> {
        self.played.file_and_look(self.scene.as_deref())
    }

    fn checkpoint(&self) -> Option<&Path> {
        self.resume.path(self.scene.as_deref())
    }

    /// The remembered scene to open: with no name the last, and otherwise the named one if it was edited.
    fn kept<'a>(&self, scenes: &'a [KeptScene]) -> Option<&'a KeptScene> {
        let Some(name) = &self.scene else { return scenes.first().filter(|_| self.checkpoint().is_none()) };
        let source = Source::named(name, Default::default());
        let is_its_own = |kept: &&KeptScene| kept.state.edited && kept.state.opened == source.address();
        scenes.iter().find(is_its_own).filter(|_| source.reopens_as_left() && open_scene(name).is_ok())
    }

    fn restore(&self, last: InitialScene) -> Result<InitialScene> {
        let setup = self.options.apply(last.scene, "")?;
        let is_count_chosen = last.is_count_chosen || setup.overrides.sets_count();
        Ok(InitialScene { scene: setup.scene, state: setup.state, is_count_chosen, ..last })
    }

    fn open(&self) -> Result<InitialScene> {
        if let Some((file, look)) = self.tracks() {
            let setup = self.options.load_tracks(file, look, None, Purpose::Drawing)?;
            let InitialState::Tracks(playback) = setup.state else { unreachable!("it was loaded from tracks") };
            return InitialScene::of(Source::played(file, setup.scene, playback));
        }
        let (name, setup, is_count_chosen) = if let Some(path) = self.checkpoint() {
            (path.to_string_lossy(), self.options.load_or_resume(None, Some(path))?, true)
        } else {
            let name = self.scene.as_deref().unwrap_or(BUILT_IN[0].name);
            let loaded = open_scene(name)?;
            (name.into(), self.options.apply(loaded.scene, name)?, loaded.is_count_chosen)
        };
        Ok(InitialScene {
            is_count_chosen: is_count_chosen || setup.overrides.sets_count(),
            source: Source::named(&name, setup.overrides),
            scene: setup.scene,
            state: setup.state,
            remembered_world: None,
        })
    }
}
