//! What a species or a predator is drawn as.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Value;

use super::setting::{Kind, Range};

/// The value of `animation` that leaves the choice to Stormo.
pub(crate) const AUTO_CLIP: &str = "auto";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Body {
    Fish,
    Starling,
    Bat,
    Wildebeest,
    Arrow,
    Model(ModelFile),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PredatorBody {
    Shark,
    Falcon,
    Lion,
    Model(ModelFile),
}

/// A binary glTF file, or for an obstacle also a Wavefront OBJ file.
#[derive(Clone)]
pub(crate) struct ModelFile {
    pub path: PathBuf,
    /// Its bytes, if a browser has read them. The path is then only its name. A saved scene has the path alone.
    pub contents: Option<Arc<[u8]>>,
}

impl ModelFile {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), contents: None }
    }

    /// Its name with no folder. A page may be shown a path from Windows, which `Path` would not split there.
    pub fn name(&self) -> &str {
        let name = self.path.file_name().and_then(|name| name.to_str()).unwrap_or("model.glb");
        name.rsplit('\\').next().unwrap_or(name)
    }

    /// Whether it can only be had from the user, since a web page cannot read a file by its path.
    pub fn is_awaited(&self) -> bool {
        cfg!(target_family = "wasm") && self.contents.is_none()
    }

    /// Makes its path absolute, taking a relative one to start from `folder`.
    pub fn anchor(&mut self, folder: &Path) {
        if self.contents.is_none() {
            let path = folder.join(&self.path);
            self.path = std::path::absolute(&path).unwrap_or(path);
        }
    }

    /// Whether it is the same file as another, though perhaps saved since. A browser knows a file only by its name.
    pub fn is_version_of(&self, other: &Self) -> bool {
        if self.contents.is_some() { self.name() == other.name() } else { self.path == other.path }
    }

    /// Whether it is the obstacle's mesh that Stormo makes itself.
    pub fn is_cave(&self) -> bool {
        self.path.as_os_str().eq_ignore_ascii_case("cave")
    }

    pub fn is_obj(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"))
    }

    /// Its bytes. `key` is the scene's key that names it.
    pub fn read(&self, key: &str, most_mib: u64) -> Result<Cow<'_, [u8]>, String> {
        let bytes = match &self.contents {
            Some(contents) => Cow::Borrowed(&contents[..]),
            None => {
                let (mut bytes, opened) = (Vec::new(), std::fs::File::open(&self.path));
                let read = opened.and_then(|opened| opened.take((most_mib << 20) + 1).read_to_end(&mut bytes));
                read.map_err(|error| format!("{error}; check the path that `{key}` gives"))?;
                Cow::Owned(bytes)
            }
        };
        if bytes.len() as u64 > most_mib << 20 {
            return Err(format!("it may take at most {most_mib} MiB; save it with less detail"));
        }
        Ok(bytes)
    }

    fn glb_from_toml(value: &Value) -> Option<Self> {
        value.as_str().filter(|text| text.to_lowercase().ends_with(".glb")).map(Self::at)
    }
}

impl Kind for ModelFile {
    fn allowed(_: &Range) -> String {
        "a path to a .glb or an .obj file, or cave".into()
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        Self::glb_from_toml(value)
            .or_else(|| value.as_str().map(Self::at).filter(|file| file.is_obj() || file.is_cave()))
    }

    fn to_toml(&self) -> Option<Value> {
        Some(self.path.to_string_lossy().as_ref().into())
    }
}

impl PartialEq for ModelFile {
    /// Contents are the same only if they were read together, since the viewer compares scenes at every frame.
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.contents.as_ref().map(Arc::as_ptr) == other.contents.as_ref().map(Arc::as_ptr)
    }
}

impl std::fmt::Debug for ModelFile {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(out)
    }
}

fn words_or_model(words: &[&str]) -> String {
    format!("one of {}, or a path to a .glb file", words.join(", "))
}

/// The position of a value among some words, in any case.
fn position_in(words: &[&str], value: &Value) -> Option<usize> {
    words.iter().position(|word| value.as_str().is_some_and(|text| word.eq_ignore_ascii_case(text)))
}

impl Body {
    pub fn file_mut(&mut self) -> Option<&mut ModelFile> {
        if let Self::Model(file) = self { Some(file) } else { None }
    }
}

impl Kind for Body {
    const WORDS: &'static [&'static str] = &["fish", "starling", "bat", "wildebeest", "arrow"];

    fn allowed(_: &Range) -> String {
        words_or_model(Self::WORDS)
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        let bodies = [Self::Fish, Self::Starling, Self::Bat, Self::Wildebeest, Self::Arrow];
        let built_in = position_in(Self::WORDS, value).map(|index| bodies[index].clone());
        built_in.or_else(|| ModelFile::glb_from_toml(value).map(Self::Model))
    }

    fn to_toml(&self) -> Option<Value> {
        Some(match self {
            Self::Fish => "fish".into(),
            Self::Starling => "starling".into(),
            Self::Bat => "bat".into(),
            Self::Wildebeest => "wildebeest".into(),
            Self::Arrow => "arrow".into(),
            Self::Model(file) => file.to_toml()?,
        })
    }
}

impl PredatorBody {
    /// For a model, its file's name with no folder and no extension.
    pub fn name(&self) -> &str {
        match self {
            Self::Shark => "shark",
            Self::Falcon => "falcon",
            Self::Lion => "lion",
            Self::Model(file) => Path::new(file.name()).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default(),
        }
    }

    pub fn file_mut(&mut self) -> Option<&mut ModelFile> {
        if let Self::Model(file) = self { Some(file) } else { None }
    }
}

impl Kind for PredatorBody {
    const WORDS: &'static [&'static str] = &["shark", "falcon", "lion"];

    fn allowed(_: &Range) -> String {
        words_or_model(Self::WORDS)
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        let built_in =
            position_in(Self::WORDS, value).map(|index| [Self::Shark, Self::Falcon, Self::Lion][index].clone());
        built_in.or_else(|| ModelFile::glb_from_toml(value).map(Self::Model))
    }

    fn to_toml(&self) -> Option<Value> {
        Some(if let Self::Model(file) = self { file.to_toml()? } else { self.name().into() })
    }
}
