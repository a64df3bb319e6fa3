//! A track file, on disk or as a browser has read it.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use bytes::Bytes;

use super::Reading;
use crate::error::Error;
use crate::io::has_extension;

/// Of the files that the viewer takes for tracks.
pub(crate) const TRACK_EXTENSIONS: [&str; 11] =
    ["csv", "tsv", "txt", "dat", "parquet", "npy", "npz", "h5", "hdf5", "slp", "pickle"];

/// How a file holds its numbers, whatever their layout.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Container {
    Text,
    Parquet,
    Npy,
    Zip,
    Hdf5,
    Pickle,
    Folder,
}

/// Each with the bytes that it begins with, and its usual extensions.
const CONTAINERS: [(Container, &[u8], &[&str]); 5] = [
    (Container::Parquet, b"PAR1", &["parquet"]),
    (Container::Npy, b"\x93NUMPY", &["npy"]),
    (Container::Zip, b"PK\x03\x04", &["npz"]),
    (Container::Hdf5, b"\x89HDF", &["h5", "hdf5", "slp"]),
    (Container::Pickle, b"\x80", &["pickle"]),
];

pub(super) trait ReadAndSeek: Read + Seek {}

impl<T: Read + Seek> ReadAndSeek for T {}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TrackFile {
    pub path: PathBuf,
    /// If a browser has read it. `path` is then only its name.
    pub(super) contents: Option<Bytes>,
}

impl TrackFile {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), contents: None }
    }

    #[cfg(any(test, fuzzing, target_family = "wasm"))]
    pub fn in_memory(name: impl Into<PathBuf>, contents: Vec<u8>) -> Self {
        Self { path: name.into(), contents: Some(contents.into()) }
    }

    pub fn has_track_extension(path: &Path) -> bool {
        TRACK_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
    }

    /// A pipe can be read only once, and only from its start.
    pub fn is_pipe(&self) -> bool {
        self.contents.is_none() && self.path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
    }

    pub fn refuse(&self, why: String) -> Error {
        Error::file(format!("{}: {why}", self.path.display()))
    }

    pub(super) fn open(&self) -> Reading<Box<dyn ReadAndSeek>> {
        Ok(match &self.contents {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => Box::new(BufReader::new(File::open(&self.path).map_err(|error| error.to_string())?)),
        })
    }

    /// In bytes.
    pub(super) fn size(&self) -> Reading<u64> {
        match &self.contents {
            Some(bytes) => Ok(bytes.len() as u64),
            None => self.path.metadata().map(|about| about.len()).map_err(|error| error.to_string()),
        }
    }

    /// By its first bytes. If those mark no container but its extension names one, that one's reader says what is wrong.
    pub(super) fn container(&self) -> Reading<Container> {
        if self.contents.is_none() && self.path.is_dir() {
            return Ok(Container::Folder);
        }
        let is_named = |extensions: &[&str]| extensions.iter().any(|extension| has_extension(&self.path, extension));
        let by_name = CONTAINERS.iter().find(|(_, _, extensions)| is_named(extensions));
        if self.is_pipe() {
            return by_name
                .map_or(Ok(Container::Text), |_| Err("only text can come by a pipe; save it as a file".into()));
        }
        let mut start = Vec::new();
        self.open()?.take(8).read_to_end(&mut start).map_err(|error| error.to_string())?;
        let by_bytes = CONTAINERS.iter().find(|(_, magic, _)| start.starts_with(magic));
        Ok(by_bytes.or(by_name).map_or(Container::Text, |(container, ..)| *container))
    }
}
