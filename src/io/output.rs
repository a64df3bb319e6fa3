//! Writes an output so that it replaces an old file only once it is whole.
//!
//! It is first written to a draft, which is a temporary file in the same folder, and that is then renamed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, PersistError};

use super::beside::{self, Checksum};
use super::{Provenance, has_extension, partial_name};
use crate::error::{Error, Result};

/// In a file's name, stands for the number of the frame.
pub(crate) const FRAME_NUMBER: &str = "%04d";

pub(super) const DRAFT_ENDING: &str = ".part";
/// The longest chain of symbolic links that Linux follows.
const MOST_LINKS: usize = 40;

pub(crate) fn is_numbered(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().contains(FRAME_NUMBER))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Stdout,
    File(PathBuf),
}

impl Target {
    /// The file that a path leads to, through any links, so that two spellings of one file compare equal.
    pub fn file(path: &Path) -> Self {
        let yet_to_be_made = || {
            let followed = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
            let end = std::iter::successors(Some(path.to_owned()), followed).take(MOST_LINKS).last()?;
            let in_real_folder = || Some(folder_of(&end).canonicalize().ok()?.join(end.file_name()?));
            Some(in_real_folder().unwrap_or(end.clone()))
        };
        Self::File(path.canonicalize().ok().or_else(yet_to_be_made).unwrap_or_else(|| path.to_owned()))
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::File(path) => Some(path),
        }
    }

    pub fn is_in(&self, format: &str) -> bool {
        self.path().is_some_and(|path| has_extension(path, format))
    }

    /// The file of one frame, with the frame's number in place of `%04d`.
    pub fn numbered(&self, frame: u32) -> Self {
        match self.numbered_path(frame) {
            Some(path) => Self::file(&path),
            None => self.clone(),
        }
    }

    /// The path of `numbered` as it is in its folder, which may be a link.
    pub(super) fn numbered_path(&self, frame: u32) -> Option<PathBuf> {
        let path = self.path()?;
        let name = path.file_name()?.to_str()?.replace(FRAME_NUMBER, &format!("{frame:04}"));
        Some(path.with_file_name(name))
    }

    /// Where the scene goes, for a format that cannot hold it.
    pub fn scene_beside(&self) -> Option<Self> {
        self.path().map(|path| Self::file(&beside::path_for(path)))
    }

    /// Writes a whole file at once.
    pub fn save(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut output = Output::create(self)?;
        output.write_all(bytes.as_ref()).map_err(|error| self.failed(error))?;
        output.finish()
    }

    pub fn failed(&self, source: io::Error) -> Error {
        let name = match self {
            Self::Stdout => "standard output".into(),
            Self::File(path) => path.display().to_string(),
        };
        Error::Output { name, source }
    }
}

/// How the names of one output's drafts begin. It has a hash of the output's name, which may be too long to add to.
pub(super) fn draft_prefix(path: &Path) -> String {
    format!("stormo-{:08x}-", crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes()))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) struct Output {
    pub target: Target,
    /// `None` for standard output. It is removed if the output is dropped unfinished. Its name is not hidden, so that a
    /// user can see one that a killed command has left.
    draft: Option<NamedTempFile>,
    scene: Option<Box<SceneOutput>>,
}

/// The scene file beside an output, which lacks only its last line until that output is finished.
struct SceneOutput {
    file: Output,
    text: String,
    /// Of what has been written to the output so far. `None` if another program writes the output.
    checksum: Option<Checksum>,
}

impl SceneOutput {
    fn finish(mut self, finished_output: &Path) -> Result<()> {
        let checksum = match self.checksum {
            Some(checksum) => Ok(checksum),
            None => Checksum::of_file(finished_output),
        };
        checksum
            .and_then(|checksum| self.file.write_all(beside::checksum_line(&self.text, checksum).as_bytes()))
            .map_err(|error| self.file.target.failed(error))?;
        self.file.finish()
    }
}

impl Output {
    pub fn create(target: &Target) -> Result<Self> {
        let draft = match target {
            Target::Stdout => None,
            Target::File(path) => Some(draft_beside(path).map_err(|error| target.failed(error))?),
        };
        Ok(Self { target: target.clone(), draft, scene: None })
    }

    /// Adds a scene file beside the output. Call this before anything is written.
    pub fn record_beside(&mut self, provenance: &Provenance) -> Result<()> {
        self.add_scene(provenance.text())
    }

    fn add_scene(&mut self, text: String) -> Result<()> {
        let Some((path, target)) = self.target.path().zip(self.target.scene_beside()) else { return Ok(()) };
        let mut file = Self::create(&target)?;
        let name = beside::path_for(path);
        if name.exists() && !beside::has_untouched_scene(path) {
            return Err(Error::conflict(format!(
                "{}: the scene of the output goes here, but this file is your own, or has your changes; rename it, or \
                 name another output",
                name.display()
            )));
        }
        // Written now, since the output may go on to fill the disk.
        file.write_all(text.as_bytes()).map_err(|error| target.failed(error))?;
        self.scene = Some(Box::new(SceneOutput { file, text, checksum: Some(Checksum::default()) }));
        Ok(())
    }

    /// Gives the draft's path for another program to write to. Any checksum is then found by reading the file back.
    pub fn lend_draft(&mut self) -> Option<&Path> {
        if let Some(scene) = &mut self.scene {
            scene.checksum = None;
        }
        self.draft.as_ref().map(NamedTempFile::path)
    }

    /// Saves work that stopped early under a name such as `tracks.partial.csv`, and returns that. The target stays as
    /// it was, and so does an earlier partial file.
    pub fn finish_as_partial(mut self) -> Result<Option<PathBuf>> {
        let Some(path) = self.target.path() else { return self.finish().map(|()| None) };
        let partial = partial_name::unused_name(path);
        if let Some(scene) = &mut self.scene {
            scene.file.target = Target::File(beside::path_for(&partial));
        }
        self.target = Target::File(partial.clone());
        self.finish().map(|()| Some(partial))
    }

    /// Gives the draft the target's name. The scene file comes after that, so that its failure cannot lose the output.
    pub fn finish(mut self) -> Result<()> {
        self.flush().map_err(|error| self.target.failed(error))?;
        let (Some(draft), Target::File(path)) = (self.draft, &self.target) else { return Ok(()) };
        unless_unsupported(draft.as_file().sync_all()).map_err(|error| self.target.failed(error))?;
        draft.persist(path).map_err(|error| self.target.failed(keep_draft(error)))?;
        let Some(scene) = self.scene else { return Ok(()) };
        scene.finish(path).map_err(|mut error| {
            if let Error::Output { source, .. } = &mut error {
                *source =
                    io::Error::other(format!("{source}; {} itself is whole, but lacks this scene", path.display()));
            }
            error
        })
    }
}

/// Ignores the error for a call that the file system does not offer, since no data was lost. On network shares and
/// FUSE this happens, for example, to a flush to the disk on macOS.
fn unless_unsupported(result: io::Result<()>) -> io::Result<()> {
    // These have no `ErrorKind`: ENOTTY, macOS's ENOTSUP, and Windows's INVALID_FUNCTION and NOT_SUPPORTED.
    let unsupported: &[i32] = if cfg!(target_os = "macos") {
        &[25, 45]
    } else if cfg!(unix) {
        &[25]
    } else {
        &[1, 50]
    };
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput) => Ok(()),
        Err(error) if error.raw_os_error().is_some_and(|code| unsupported.contains(&code)) => Ok(()),
        other => other,
    }
}

/// Keeps a finished draft that could not be renamed, and says where it is.
fn keep_draft(PersistError { error, file }: PersistError) -> io::Error {
    match file.keep() {
        Ok((_, draft)) => io::Error::other(format!("{error}; it is kept whole as {}", draft.display())),
        Err(_) => error,
    }
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let old = if path.try_exists()? { Some(path.metadata()?) } else { None };
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is a folder or a device; name a file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only; make it writable, or name another file"));
    }
    if !folder_of(path).is_dir() {
        return Err(io::Error::new(io::ErrorKind::NotFound, "its folder does not exist; make that first"));
    }
    // Opened as any new file is, because a temporary file would be private to its owner.
    let open = |draft: &Path| std::fs::File::create_new(draft);
    let draft =
        tempfile::Builder::new().prefix(&draft_prefix(path)).suffix(DRAFT_ENDING).make_in(folder_of(path), open)?;
    if let Some(old) = old {
        unless_unsupported(draft.as_file().set_permissions(old.permissions()))?;
    }
    Ok(draft)
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(draft) = &mut self.draft else { return io::stdout().write(bytes) };
        let written = draft.as_file_mut().write(bytes)?;
        if let Some(checksum) = self.scene.as_mut().and_then(|scene| scene.checksum.as_mut()) {
            checksum.add(&bytes[..written]);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.draft.is_some() { Ok(()) } else { io::stdout().flush() }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_system_with_no_flush_is_no_failure_but_a_full_disk_is() {
    let unflushable = std::fs::File::open("/dev/null").unwrap().sync_all();
    assert!(unflushable.is_err() && unless_unsupported(unflushable).is_ok());
    assert!(unless_unsupported(std::fs::write("/dev/full", "data")).is_err());
}

#[cfg(target_os = "linux")]
#[test]
fn a_finished_file_is_kept_when_the_disk_is_too_full_for_its_scene() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tracks.csv");
    let mut output = Output::create(&Target::file(&path)).unwrap();
    output.add_scene("seed = 1\n".into()).unwrap();
    output.write_all(b"x,y\n").unwrap();
    let scene_draft = output.scene.as_mut().unwrap().file.draft.as_mut().unwrap();
    *scene_draft.as_file_mut() = std::fs::File::options().write(true).open("/dev/full").unwrap();

    let message = output.finish().unwrap_err().to_string();
    assert!(message.contains("tracks.csv.toml") && message.contains("tracks.csv itself is whole"), "{message}");
    assert_eq!(std::fs::read(&path).unwrap(), b"x,y\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
