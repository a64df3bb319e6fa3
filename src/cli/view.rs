//! `stormo [SCENE]`, which opens the viewer.

use clap::Args;

use super::options::{SceneOptions, open_scene};
use super::values;
use crate::app::{self, InitialScene, Launch, SettingsStore, Source};
use crate::error::Result;
use crate::render::Size;
use crate::scene::BUILT_IN;

#[derive(Args)]
pub(super) struct View {
    /// A built-in scene's name, or a path to a TOML file [default: as the viewer was last left, or fish]
    scene: Option<String>,
    /// The window's size [default: as it was last left, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<Size>,
    /// Starts paused
    #[arg(long)]
    paused: bool,
    /// Ignores the remembered settings
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    options: SceneOptions,
}

impl View {
    pub fn run(self) -> Result<()> {
        let mut store = SettingsStore::open();
        if self.fresh {
            store.settings = None;
        }
        let last = store.settings.as_ref().filter(|_| self.scene.is_none());
        let restored = last.map(|last| self.restore(InitialScene::restored(last, self.options.overrides())));
        let is_restored = matches!(restored, Some(Ok(_)));
        let initial = match restored {
            Some(Ok(initial)) => initial,
            None => self.open()?,
            // The options may have been meant for the default scene, so that is tried next.
            Some(Err(why)) => {
                store.notice = Some(format!("The options do not suit the scene that was left open: {why}."));
                self.open().map_err(|_| why)?
            }
        };
        app::run(Launch {
            initial,
            is_restored,
            store,
            adapter: self.options.adapter,
            size: self.size,
            paused: self.paused,
        })
    }

    fn restore(&self, last: InitialScene) -> Result<InitialScene> {
        let setup = self.options.apply(last.scene, "")?;
        let is_count_chosen = last.is_count_chosen || setup.overrides.sets_count();
        Ok(InitialScene { scene: setup.scene, boids: setup.boids, is_count_chosen, ..last })
    }

    fn open(&self) -> Result<InitialScene> {
        let name = self.scene.as_deref().unwrap_or(BUILT_IN[0].name);
        let loaded = open_scene(name)?;
        let setup = self.options.apply(loaded.scene, name)?;
        let is_count_chosen = loaded.is_count_chosen || setup.overrides.sets_count();
        Ok(InitialScene {
            source: Source::named(name, setup.overrides),
            scene: setup.scene,
            boids: setup.boids,
            is_count_chosen,
            world_sized_for: None,
        })
    }
}
