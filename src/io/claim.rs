//! Keeps two commands from writing one output at once, since the work of the one that ended first would be lost.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::{DRAFT_ENDING, draft_prefix, folder_of};
use super::{Output, Target};
use crate::error::{Error, Result};

/// Locking is tried several times, since a command that is ending holds the lock briefly while it removes the file.
const TRIES: u32 = 5;
const PAUSE: Duration = Duration::from_millis(20);

/// Holds a lock on a hidden file beside the output until it is dropped. The system releases the lock after a kill.
pub(crate) struct Claim(Option<(File, PathBuf)>);

impl Claim {
    /// Also fails if the output cannot be written, so that no work is done in vain.
    pub fn take(target: &Target) -> Result<Self> {
        Self::take_by(target, File::try_lock)
    }

    /// For numbered frames, which several commands may each write some of.
    pub fn share(target: &Target) -> Result<Self> {
        Self::take_by(target, File::try_lock_shared)
    }

    fn take_by(target: &Target, lock: fn(&File) -> std::result::Result<(), TryLockError>) -> Result<Self> {
        let Some(output) = target.path() else { return Ok(Self(None)) };
        Output::create(&target.numbered(0))?;
        let path = output.with_file_name(format!(".{}lock", draft_prefix(output)));
        for _ in 0..TRIES {
            let was_left = path.exists();
            let file = File::options().read(true).append(true).create(true).open(&path);
            let file = file.map_err(|error| target.failed(error))?;
            match lock(&file) {
                Ok(()) if !is_removed(&file) => {
                    if was_left {
                        remove_drafts(output).map_err(|error| target.failed(error))?;
                    }
                    return Ok(Self(Some((file, path))));
                }
                // Some shared file systems have no locks, and Stormo should still run there.
                Err(TryLockError::Error(_)) => {
                    let _ = std::fs::remove_file(&path);
                    return Ok(Self(None));
                }
                Ok(()) | Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            }
        }
        Err(Error::conflict(format!(
            "{}: another command is writing this output now; wait for it, or give each its own",
            output.display()
        )))
    }
}

/// Whether the command that last held the lock removed the file after we opened it.
fn is_removed(file: &File) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::nlink(&about) == 0);
    #[cfg(not(unix))]
    return file.metadata().is_err();
}

/// Removes the unfinished files that a killed command left for this output.
fn remove_drafts(output: &Path) -> io::Result<()> {
    let prefixes = [output, &super::beside::path_for(output)].map(draft_prefix);
    for entry in folder_of(output).read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(DRAFT_ENDING) && prefixes.iter().any(|prefix| name.starts_with(prefix)) {
            std::fs::remove_file(output.with_file_name(name))?;
        }
    }
    Ok(())
}

impl Drop for Claim {
    fn drop(&mut self) {
        // Of the commands that share the lock, only the last removes the file. A file that is left does no harm.
        if let Some((file, path)) = &self.0
            && file.unlock().is_ok()
            && file.try_lock().is_ok()
        {
            let _ = std::fs::remove_file(path);
        }
    }
}
