//! The scene file that goes beside an output whose format cannot hold it. Its last line ties it to that very file.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::provenance::FIRST_WORDS;
use crate::scene::read_text;

const SEAL: &str = "# Checksums of this scene and of the file that it is beside: ";

pub(super) fn path_for(output: &Path) -> PathBuf {
    output.with_added_extension("toml")
}

/// Its length and its CRC-32.
fn checksum_of(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut length) =
        (BufReader::with_capacity(1 << 20, File::open(path)?), crc32fast::Hasher::new(), 0);
    loop {
        let bytes = file.fill_buf()?;
        if bytes.is_empty() {
            return Ok(format!("{length}:{:08x}", hasher.finalize()));
        }
        hasher.update(bytes);
        let read = bytes.len();
        length += read as u64;
        file.consume(read);
    }
}

/// The same whichever line endings it has been given.
fn checksum_of_text(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.replace('\r', "").as_bytes()))
}

/// The text for a scene beside the finished file at `output`.
pub(super) fn sealed(scene: &str, output: &Path) -> io::Result<String> {
    Ok(format!("{scene}{SEAL}{} {}\n", checksum_of_text(scene), checksum_of(output)?))
}

/// A scene that Stormo wrote beside an output.
pub(super) struct Beside {
    pub scene: String,
    /// Whether it is still as Stormo wrote it.
    pub is_untouched: bool,
    /// Of the output. Version 1 of the tracks had none.
    checksum: Option<String>,
}

impl Beside {
    /// `None` if there is no such file, or if Stormo did not write it.
    pub fn read(output: &Path) -> Result<Option<Self>, String> {
        let path = path_for(output);
        let text = path.is_file().then(|| read_text(&path)).transpose()?;
        Ok(text.filter(|text| text.starts_with(FIRST_WORDS)).map(|text| {
            let Some((scene, seal)) = text.rsplit_once(SEAL) else {
                return Self { scene: text, is_untouched: true, checksum: None };
            };
            let words: Vec<&str> = seal.split_whitespace().collect();
            let is_untouched = words.len() == 2 && words[0] == checksum_of_text(scene);
            Self { scene: scene.into(), is_untouched, checksum: Some(words.get(1).copied().unwrap_or_default().into()) }
        }))
    }

    pub fn is_of(&self, output: &Path) -> io::Result<bool> {
        self.checksum.as_ref().map_or(Ok(true), |checksum| Ok(*checksum == checksum_of(output)?))
    }
}
