//! A checkpoint's file. docs/data.md gives its layout.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use super::{Output, Target};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::sim::{Checkpoint, Header, PendingCheckpoint, Simulation};

pub(crate) const EXTENSION: &str = "stormo";
const MAGIC: &[u8; 8] = b"STORMO\r\n";
const FORMAT: u32 = 1;
const MAX_INDEX_BYTES: u32 = 4 << 20;

const DAMAGED: &str = "this checkpoint has been cut short or altered; use an earlier one, or copy it again";

/// The text at the start of the file.
#[derive(serde::Serialize, serde::Deserialize)]
struct Index {
    maker: String,
    scene: String,
    /// Each one's name, and its size in bytes.
    arrays: Vec<(String, u64)>,
    run: Header,
}

impl PendingCheckpoint {
    /// Waits for the GPU. `target` only names the output in an error.
    pub fn write(mut self, out: &mut impl Write, target: &Target) -> Result<()> {
        self.bounds.wait()?;
        self.scene.anchor_models(Path::new(""));
        let arrays = self.arrays.iter().map(|(name, bytes, _)| ((*name).into(), *bytes)).collect();
        let index = Index { maker: self.maker, scene: self.scene.to_toml(), arrays, run: self.header };
        let index = toml::to_string(&index).expect("an index prints as TOML");

        let mut checksum = crc32fast::Hasher::new();
        let mut write = |bytes: &[u8]| {
            checksum.update(bytes);
            out.write_all(bytes).map_err(|error| target.failed(error))
        };
        write(&[MAGIC, &FORMAT.to_le_bytes()[..], &(index.len() as u32).to_le_bytes(), index.as_bytes()].concat())?;
        for (_, _, array) in self.arrays {
            write(&array.wait()?)?;
        }
        out.write_all(&checksum.finalize().to_le_bytes()).map_err(|error| target.failed(error))
    }

    /// The old file stays until the new one is whole.
    pub fn save(self, target: &Target) -> Result<()> {
        let mut output = Output::create(target)?;
        self.write(&mut output, target)?;
        output.finish()
    }
}

/// Reads a file's parts in order, and keeps their checksum.
struct Parts<R> {
    file: R,
    checksum: crc32fast::Hasher,
}

impl<R: Read> Parts<R> {
    /// A length that the file only claims allocates nothing.
    fn bytes(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.file.by_ref().take(length).read_to_end(&mut bytes)? as u64 != length {
            return Err(io::Error::other(DAMAGED));
        }
        self.checksum.update(&bytes);
        Ok(bytes)
    }

    fn number(&mut self) -> io::Result<u32> {
        Ok(u32::from_le_bytes(self.bytes(4)?.try_into().expect("four bytes were read")))
    }
}

fn parse(file: impl Read) -> io::Result<Checkpoint> {
    let (mut parts, damaged) = (Parts { file, checksum: crc32fast::Hasher::new() }, || io::Error::other(DAMAGED));
    if parts.bytes(MAGIC.len() as u64)? != MAGIC {
        return Err(io::Error::other("this is not a checkpoint; name a file that `run --save` or the viewer wrote"));
    }
    let (format, index_bytes) = (parts.number()?, parts.number()?);
    if format != FORMAT {
        let why = format!("this version of Stormo reads checkpoints of format {FORMAT}, not {format}");
        return Err(io::Error::other(why + "; a newer one may read it"));
    }
    if index_bytes > MAX_INDEX_BYTES {
        return Err(damaged());
    }
    let index: Index = toml::from_slice(&parts.bytes(index_bytes.into())?).map_err(|_| damaged())?;
    let arrays = index.arrays.into_iter().map(|(name, length)| Ok((name, parts.bytes(length)?)));
    let arrays = arrays.collect::<io::Result<Vec<(String, Vec<u8>)>>>()?;
    let checksum = parts.checksum.clone().finalize();
    if parts.number()? != checksum || parts.file.read(&mut [0])? > 0 {
        return Err(damaged());
    }
    let scene = Scene::from_toml(&index.scene).and_then(|scene| scene.check().map(|()| scene));
    let scene = scene.map_err(|error| io::Error::other(format!("its scene cannot be used: {error}")))?;
    Checkpoint::from_parts(scene, index.run, index.maker, arrays).ok_or_else(damaged)
}

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self> {
        let parsed = File::open(path).and_then(|file| parse(BufReader::new(file)));
        parsed.map_err(|why| Error::file(format!("{}: {why}", path.display())))
    }

    /// `name` is that of the file, for an error.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        parse(bytes).map_err(|why| Error::file(format!("{name}: {why}")))
    }
}

impl Simulation {
    /// Writes the run's whole state to a checkpoint, by custom `NAME.stormo`. An old file stays until the new is whole.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.request_checkpoint().save(&Target::file(path.as_ref()))
    }

    /// Goes on from a checkpoint. On the adapter that wrote it, the run is bit for bit as if it had never stopped.
    pub fn load(gpu: &Gpu, path: impl AsRef<Path>) -> Result<Self> {
        let checkpoint = Checkpoint::open(path.as_ref())?;
        Self::resume(gpu, &checkpoint.scene, &checkpoint)
    }
}
