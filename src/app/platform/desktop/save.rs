//! Saves a checkpoint, a scene file or a screenshot. A relative path counts from the current folder.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::app::live_run::LiveRun;
use crate::app::save::{Saved, Screenshot, checkpoint_with_view};
use crate::error::Result;
use crate::io::{Output, Target, is_checkpoint, quoted, quoted_path, write_png};

pub(in crate::app) fn is_taken(path: &Path) -> bool {
    path.exists()
}

/// The names of the checkpoints in the current folder, newest first.
pub(in crate::app) fn saved_moments() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(".").into_iter().flatten().flatten();
    let mut names: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
    names.retain(|name| is_checkpoint(name));
    names.sort_by_cached_key(|name| Reverse(name.metadata().and_then(|about| about.modified()).ok()));
    names
}

/// The first of `STEM-1.EXTENSION`, `STEM-2.EXTENSION` and so on that no file has.
fn unused_name(stem: &Path, extension: &str) -> PathBuf {
    let numbered = |number: u64| PathBuf::from(format!("{}-{number}.{extension}", stem.display()));
    (1..).map(numbered).find(|path| !is_taken(path)).unwrap_or_default()
}

fn whole(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

pub(super) fn saved(path: &Path) -> Saved {
    Saved::with_message(format!("Saved {}.", whole(path).display()))
}

/// Says that a file is saved, and gives the command that films it. `option` comes before its path in that command.
fn saved_for_filming(run: &LiveRun, path: &Path, option: &str) -> Saved {
    let mut command = format!("stormo render {option}{}", quoted_path(&whole(path)));
    if run.simulation.playback().is_some() {
        command += " --tracks FILE";
    }
    // Another adapter would give another run, so the command must name this one.
    if !run.canvas.is_first_adapter {
        command += &format!(" --adapter {}", quoted(run.gpu.name()));
    }
    let [width, height] = [run.canvas.size.width, run.canvas.size.height].map(|side| side.next_multiple_of(2));
    let video = unused_name(&whole(path).with_extension(""), "mp4");
    command += &format!(" --size {width}x{height} --seconds 10 --out {}", quoted_path(&video));
    Saved { command: Some(command), ..saved(path) }
}

pub(in crate::app) fn save_moment(run: &mut LiveRun, path: &Path) -> Result<Saved> {
    checkpoint_with_view(run).save(&Target::file(path))?;
    Ok(saved_for_filming(run, path, "--resume "))
}

pub(in crate::app) fn save_settings(run: &mut LiveRun, path: &Path) -> Result<Saved> {
    Target::file(path).save(run.scene_for_new_run().to_toml())?;
    Ok(saved_for_filming(run, path, ""))
}

pub(in crate::app) fn save_picture(run: &mut LiveRun, path: &Path) -> Result<Saved> {
    let output = Output::create(&Target::file(path))?;
    let Screenshot { size, pixels, provenance } = Screenshot::take(run)?;
    write_png(output, size, &pixels.wait()?, &provenance)?;
    Ok(saved(path))
}

pub(in crate::app) fn screenshot(run: &mut LiveRun) -> Result<Saved> {
    save_picture(run, &unused_name(Path::new("stormo"), "png"))
}
