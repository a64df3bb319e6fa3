//! `stormo [SCENE]`, which opens the viewer.

use clap::Args;

use super::options::SceneOptions;
use super::values;
use crate::app::{self, Launch, Memory, Opening, Source};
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
        let mut memory = Memory::open();
        memory.settings.take_if(|_| self.fresh);
        let left = memory.settings.as_ref().filter(|_| self.scene.is_none());
        let recalled = left.map(|left| self.recall(Opening::recalled(left, self.options.overrides())));
        let is_recalled = matches!(recalled, Some(Ok(_)));
        let opening = match recalled {
            Some(Ok(opening)) => opening,
            None => self.open()?,
            // Such options may have been meant for the usual scene.
            Some(Err(why)) => {
                memory.notice = Some(format!("The options do not suit the scene that was left open: {why}."));
                self.open().map_err(|_| why)?
            }
        };
        app::run(Launch {
            opening,
            is_recalled,
            memory,
            adapter: self.options.adapter,
            size: self.size,
            paused: self.paused,
        })
    }

    fn recall(&self, left: Opening) -> Result<Opening> {
        let setup = self.options.apply(left.scene, "")?;
        Ok(Opening { scene: setup.scene, boids: setup.boids, ..left })
    }

    fn open(&self) -> Result<Opening> {
        let name = self.scene.as_deref().unwrap_or(BUILT_IN[0].name);
        let setup = self.options.load(name)?;
        Ok(Opening { source: Source::named(name, setup.overrides), scene: setup.scene, boids: setup.boids, room: None })
    }
}
