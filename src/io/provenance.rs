//! What every output records of the run that made it, and how that is read back.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::ply::SCENE_COMMENT;
use super::{CODECS, has_extension, read, video};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::{Scene, read_text};

pub(super) const SCENE_KEY: &str = "stormo_scene";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A text header has its scene within this much.
const HEAD_BYTES: u64 = 2 << 20;

#[derive(Clone)]
pub(crate) struct Provenance {
    adapter: String,
    seed: i64,
    command: String,
    scene: String,
}

impl Provenance {
    /// `command` makes the output again, with the word SCENE for the scene. It names no output, so that one run gives
    /// the same bytes under any name.
    pub fn new(gpu: &Gpu, scene: &Scene, command: &str) -> Self {
        let mut scene = scene.clone();
        scene.anchor_models(Path::new(""));
        let on_one_line = |text: &str| text.replace(char::is_control, "\u{fffd}");
        Self {
            adapter: on_one_line(&gpu.name()),
            seed: scene.run.seed,
            command: on_one_line(command),
            scene: scene.to_toml(),
        }
    }

    /// A scene file that says the rest in its first lines.
    pub fn text(&self) -> String {
        let Self { adapter, command, scene, .. } = self;
        let which = if command.contains(" SCENE") { "  # SCENE is this file" } else { "" };
        format!("# Made by Stormo {VERSION} on {adapter}\n# {command}{which}\n{scene}")
    }

    /// For a format with named fields.
    pub(super) fn entries(&self) -> [(&'static str, String); 5] {
        [
            ("stormo_version", VERSION.into()),
            ("stormo_adapter", self.adapter.clone()),
            ("stormo_seed", self.seed.to_string()),
            ("stormo_command", self.command.clone()),
            (SCENE_KEY, self.text()),
        ]
    }
}

/// As one word of a command line.
pub(crate) fn quoted(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref().to_string_lossy();
    if cfg!(windows) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        shlex::try_quote(&text).unwrap_or_default().into()
    }
}

/// `quoted`, and never like an option.
pub(crate) fn quoted_path(path: &Path) -> String {
    quoted(if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path.into() })
}

/// The path with one more extension, and so never the name of a scene that a user would write.
pub(super) fn beside(path: &Path, extension: &str) -> PathBuf {
    [path.as_os_str(), OsStr::new("."), OsStr::new(extension)].into_iter().collect::<OsString>().into()
}

/// The scene file that an output holds or has beside it, if any.
pub(crate) fn recorded_scene(path: &Path) -> Result<Option<String>> {
    let is_in = |format: &str| has_extension(path, format);
    let find = || -> std::result::Result<Option<String>, Box<dyn std::error::Error>> {
        let head =
            || File::open(path).map(|file| BufReader::new(file.take(HEAD_BYTES)).lines().map_while(|line| line.ok()));
        let in_file_beside = || {
            let scene = beside(&path.canonicalize().unwrap_or(path.into()), "toml");
            scene.exists().then(|| read_text(&scene)).transpose()
        };
        path.metadata()?;
        Ok(if is_in("parquet") {
            read::parquet_entry(path, SCENE_KEY)?
        } else if is_in("png") {
            let png = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
            let chunk = png.info().utf8_text.iter().find(|chunk| chunk.keyword == SCENE_KEY);
            chunk.map(|chunk| chunk.get_text()).transpose()?
        } else if is_in("usda") {
            let field = format!("string {SCENE_KEY} = ");
            let literal = head()?.find_map(|line| line.trim().strip_prefix(&field).map(str::to_owned));
            literal.map(|literal| serde_json::from_str(&literal)).transpose()?
        } else if is_in("ply") {
            let header = head()?.take_while(|line| line != "end_header");
            let text: String =
                header.filter_map(|line| Some(line.strip_prefix(SCENE_COMMENT)?.to_owned() + "\n")).collect();
            Some(text).filter(|text| !text.is_empty())
        } else if CODECS.iter().any(|codec| codec.holds_text(1) && is_in(codec.extension)) {
            video::comment_of(path)?.map_or_else(in_file_beside, |text| Ok(Some(text)))?
        } else {
            in_file_beside()?
        })
    };
    find().map_err(|why| Error::Input(format!("{}: {why}", path.display())))
}
