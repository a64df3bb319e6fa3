//! The kinds of file that a setting can name, beside a body or an obstacle's mesh.

use toml::Value;

use super::ModelFile;
use super::setting::{Kind, Range};

const IMAGES: [&str; 3] = [".png", ".jpg", ".jpeg"];
/// The name of the one shape that Stormo has itself, which is its own name in capitals.
const BUILT_IN_SHAPE: &str = "stormo";

/// A PNG or a JPEG file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImageFile(pub ModelFile);

/// A picture or a mesh, for a flock to fill.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ShapeFile(pub ModelFile);

/// A binary glTF file with a camera in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CameraFile(pub ModelFile);

fn has_ending(path: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| path.to_lowercase().ends_with(ending))
}

impl ShapeFile {
    pub fn is_built_in(&self) -> bool {
        self.0.path.as_os_str().eq_ignore_ascii_case(BUILT_IN_SHAPE)
    }

    pub fn is_image(&self) -> bool {
        self.is_built_in() || has_ending(self.0.name(), &IMAGES)
    }
}

impl Kind for ImageFile {
    fn allowed(_: &Range) -> String {
        "a path to a .png or a .jpg file".into()
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        value.as_str().filter(|path| has_ending(path, &IMAGES)).map(ModelFile::at).map(Self)
    }

    fn to_toml(&self) -> Option<Value> {
        self.0.to_toml()
    }
}

impl Kind for ShapeFile {
    fn allowed(_: &Range) -> String {
        format!("a path to a .png, .jpg, .glb or .obj file, or {BUILT_IN_SHAPE}")
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        let shape = value.as_str().map(ModelFile::at).map(Self)?;
        (shape.is_image() || has_ending(shape.0.name(), &[".glb", ".obj"])).then_some(shape)
    }

    fn to_toml(&self) -> Option<Value> {
        self.0.to_toml()
    }
}

impl Kind for CameraFile {
    fn allowed(_: &Range) -> String {
        "a path to a .glb file".into()
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        value.as_str().filter(|path| has_ending(path, &[".glb"])).map(ModelFile::at).map(Self)
    }

    fn to_toml(&self) -> Option<Value> {
        self.0.to_toml()
    }
}
