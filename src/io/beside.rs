//! The scene file that goes beside an output whose format cannot hold a scene, such as `tracks.csv.toml`.
//!
//! Its last line has checksums of the scene and of the output, which show whether either was changed later.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::provenance::FIRST_WORDS;
use crate::scene::read_text;

const CHECKSUM_COMMENT: &str = "# Checksums of this scene and of the file that it is beside: ";

pub(super) fn path_for(output: &Path) -> PathBuf {
    output.with_added_extension("toml")
}

/// The length and the CRC-32 of an output.
#[derive(Default)]
pub(super) struct Checksum {
    length: u64,
    crc: crc32fast::Hasher,
}

impl Checksum {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(1 << 20, File::open(path)?);
        let mut checksum = Self::default();
        loop {
            let bytes = file.fill_buf()?;
            if bytes.is_empty() {
                return Ok(checksum);
            }
            checksum.add(bytes);
            let read = bytes.len();
            file.consume(read);
        }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.crc.update(bytes);
    }

    fn into_text(self) -> String {
        format!("{}:{:08x}", self.length, self.crc.finalize())
    }
}

/// Leaves out carriage returns, since Git or an editor may change the line endings of a scene.
fn checksum_of_text(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.replace('\r', "").as_bytes()))
}

/// The last line of the scene file beside an output.
pub(super) fn checksum_line(scene: &str, output: Checksum) -> String {
    format!("{CHECKSUM_COMMENT}{} {}\n", checksum_of_text(scene), output.into_text())
}

/// Whether there is a scene file beside an output that is still as Stormo wrote it, and so may be replaced or removed.
pub(super) fn has_untouched_scene(output: &Path) -> bool {
    matches!(SceneBeside::read(output), Ok(Some(scene)) if scene.is_untouched)
}

/// A scene that Stormo wrote beside an output.
pub(super) struct SceneBeside {
    /// Without the line of checksums.
    pub scene: String,
    is_untouched: bool,
    /// `None` if the line of checksums was removed, or beside tracks of version 1, which had no such line.
    output_checksum: Option<String>,
}

impl SceneBeside {
    /// `None` if there is no such file, or if Stormo did not write it.
    pub fn read(output: &Path) -> Result<Option<Self>, String> {
        let path = path_for(output);
        if !path.is_file() {
            return Ok(None);
        }
        let text = read_text(&path)?;
        if !text.starts_with(FIRST_WORDS) {
            return Ok(None);
        }
        let Some((scene, checksums)) = text.rsplit_once(CHECKSUM_COMMENT) else {
            return Ok(Some(Self { scene: text, is_untouched: true, output_checksum: None }));
        };
        let checksums: Vec<&str> = checksums.split_whitespace().collect();
        Ok(Some(Self {
            scene: scene.into(),
            is_untouched: checksums.len() == 2 && checksums[0] == checksum_of_text(scene),
            output_checksum: Some(checksums.get(1).copied().unwrap_or_default().into()),
        }))
    }

    /// Whether the output is still the file that this scene was written for. With no checksum, that is assumed.
    pub fn belongs_to(&self, output: &Path) -> io::Result<bool> {
        match &self.output_checksum {
            Some(checksum) => Ok(*checksum == Checksum::of_file(output)?.into_text()),
            None => Ok(true),
        }
    }
}
