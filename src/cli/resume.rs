//! `--resume`: goes on from a checkpoint, and refuses the options that would have no effect beside it.

use std::path::{Path, PathBuf};

use clap::Args;

use super::init::is_start_key;
use crate::error::{Error, Result};
use crate::io::is_checkpoint;
use crate::scene::Overrides;

#[derive(Args)]
pub(super) struct Resume {
    /// Goes on from a checkpoint, in place of SCENE. With --set, --count or --seed, the run branches there
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scene", "init"])]
    resume: Option<PathBuf>,
}

impl Resume {
    /// The checkpoint that the command names, by `--resume` or as its SCENE.
    pub fn path<'a>(&'a self, scene: Option<&'a str>) -> Option<&'a Path> {
        self.resume.as_deref().or(scene.map(Path::new).filter(|path| is_checkpoint(path)))
    }
}

pub(super) fn no_effect(option: &str) -> Error {
    Error::option(format!("{option} has no effect on a run that goes on from a checkpoint; leave it out"))
}

pub(super) fn check_overrides(overrides: &Overrides) -> Result<()> {
    match overrides.set.iter().find(|(key, _)| is_start_key(key) && !key.trim().ends_with(".count")) {
        Some((key, _)) => Err(no_effect(&format!("--set {key}"))),
        None => Ok(()),
    }
}
