//! Removes the files that kept the work of a command that stopped early.

use super::beside;
use super::output::folder_of;
use super::partial_name::numbered;
use super::{Provenance, Target, recorded_scene};
use crate::error::Result;

/// Removes the partial files that earlier runs of the same command left. Call this once the output is whole, since it
/// then holds all that they do.
pub(crate) fn remove_partials(target: &Target, provenance: &Provenance) -> Result<()> {
    let Some(output) = target.path() else { return Ok(()) };
    let (scene, failed) = (provenance.text(), |error: std::io::Error| target.failed(error));
    // An error in listing is ignored, since a folder may allow writing and not listing.
    for entry in folder_of(output).read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let number = name.rsplit_once(".partial-").and_then(|(_, number)| number.parse().ok()).unwrap_or(1);
        if path == numbered(output, number) && recorded_scene(&path).is_ok_and(|own| own.as_ref() == Some(&scene)) {
            if beside::has_untouched_scene(&path) {
                std::fs::remove_file(beside::path_for(&path)).map_err(failed)?;
            }
            std::fs::remove_file(&path).map_err(failed)?;
        }
    }
    Ok(())
}
