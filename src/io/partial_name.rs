//! Names the files that keep the work of a command that stopped early.

use std::path::{Path, PathBuf};

use super::beside;

/// For the numbers from 1, the names are `tracks.partial.csv`, `tracks.partial-2.csv` and so on.
pub(super) fn numbered(output: &Path, number: u64) -> PathBuf {
    let (extension, number) =
        (output.extension().unwrap_or_default(), if number > 1 { format!("-{number}") } else { String::new() });
    output.with_extension(format!("partial{number}.{}", extension.display()))
}

pub(super) fn unused_name(output: &Path) -> PathBuf {
    let mut names = (1..=u64::MAX).map(|number| numbered(output, number));
    names.find(|name| name.symlink_metadata().is_err() && !beside::path_for(name).exists()).unwrap_or_default()
}
