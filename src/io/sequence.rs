//! Makes sure that the numbered files of one name, such as `frame-%04d.png`, are all frames of one run.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::output::folder_of;
use super::read::recorded_frame;
use super::{FRAME_NUMBER, Provenance, Target};
use crate::error::{Error, Result};

/// Frames that an earlier command left, and that would be mistaken for this command's.
#[derive(Default)]
pub(crate) struct OldFrames(Vec<PathBuf>);

/// The files that a name with `%04d` stands for, in order, with their numbers.
fn existing(pattern: &Target) -> Result<Vec<(u32, PathBuf)>> {
    let name = pattern.path().and_then(Path::file_name).and_then(|name| name.to_str()).unwrap_or_default();
    let Some((path, (before, _))) = pattern.path().zip(name.split_once(FRAME_NUMBER)) else { return Ok(Vec::new()) };
    let number_of = |found: &Path| {
        let rest = found.file_name()?.to_str()?.strip_prefix(before)?;
        // More digits may follow the number in the name, so each length that a `u32` can have is tried.
        let mut numbers = (4..=10).filter_map(|digits| rest.get(..digits)?.parse::<u32>().ok());
        numbers.find(|number| pattern.numbered_path(*number).is_some_and(|own| own.file_name() == found.file_name()))
    };
    let mut frames = Vec::new();
    for entry in folder_of(path).read_dir().map_err(|error| pattern.failed(error))? {
        let found = entry.map_err(|error| pattern.failed(error))?.path();
        if let Some(number) = number_of(&found) {
            frames.push((number, found));
        }
    }
    frames.sort();
    Ok(frames)
}

/// What tells one film from another: the words of a frame's recorded scene, less the options that choose the frames.
fn film_of(recorded_scene: &str) -> Vec<&str> {
    let mut words: Vec<&str> = recorded_scene.split_whitespace().collect();
    // The length of a loop shapes its frames.
    let choosing: &[&str] = if words.contains(&"--loop") { &["--frames"] } else { &["--frames", "--seconds"] };
    while let Some(index) = words.iter().position(|word| choosing.contains(word)) {
        words.drain(index..words.len().min(index + 2));
    }
    words
}

impl OldFrames {
    /// For a command that writes all the frames up to `last`. Refuses if there is a file with a higher number that
    /// Stormo did not write.
    pub fn find(pattern: &Target, last: u32) -> Result<Self> {
        let mut old = Vec::new();
        for (number, path) in existing(pattern)? {
            let is_plain =
                path.symlink_metadata().is_ok_and(|about| about.is_file() && !about.permissions().readonly());
            if is_plain && recorded_frame(&path).is_some_and(|(recorded, _)| recorded == number) {
                old.push(path);
            } else if number > last {
                return Err(Error::conflict(format!(
                    "{} would be taken for a frame of this run, and is not one that Stormo may remove; move it, or \
                     name another --out",
                    path.display()
                )));
            }
        }
        Ok(Self(old))
    }

    /// For a command that writes only some frames of a film. Refuses if a file with any other number is not a frame
    /// of that film.
    pub fn check_shared(pattern: &Target, frames: &RangeInclusive<u32>, film: &Provenance) -> Result<()> {
        let film = film.text();
        let is_foreign = |(number, path): &(u32, PathBuf)| {
            !frames.contains(number)
                && recorded_frame(path).is_none_or(|(_, recorded_scene)| film_of(&recorded_scene) != film_of(&film))
        };
        existing(pattern)?.into_iter().find(is_foreign).map_or(Ok(()), |(_, path)| {
            Err(Error::conflict(format!(
                "{} is a frame of another scene, options, version or adapter, and --frames would mix the two; \
                 remove the old frames, or name another --out",
                path.display()
            )))
        })
    }

    /// Call this once the first new frame is whole, so that a command that fails before then loses nothing. Later calls
    /// do nothing.
    pub fn remove_all_but(&mut self, first: &Target) -> Result<()> {
        for path in std::mem::take(&mut self.0).into_iter().filter(|path| Some(path.as_path()) != first.path()) {
            std::fs::remove_file(&path).map_err(|error| Target::File(path).failed(error))?;
        }
        Ok(())
    }
}
