//! What a species is drawn as.

use std::path::PathBuf;

use toml::Value;

use super::setting::{Kind, Range};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Body {
    Fish,
    Starling,
    Arrow,
    /// A binary glTF file.
    Model(PathBuf),
}

const BUILT_IN: &[(&str, Body)] = &[("fish", Body::Fish), ("starling", Body::Starling), ("arrow", Body::Arrow)];

impl Kind for Body {
    const WORDS: &'static [&'static str] = &[BUILT_IN[0].0, BUILT_IN[1].0, BUILT_IN[2].0];

    fn allowed(_: &Range) -> String {
        format!("one of {}, or a path to a .glb file", Self::WORDS.join(", "))
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        let text = value.as_str()?;
        let built_in = BUILT_IN.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, body)| body.clone());
        built_in.or_else(|| text.to_lowercase().ends_with(".glb").then(|| Self::Model(text.into())))
    }

    fn to_toml(&self) -> Option<Value> {
        match self {
            Self::Model(path) => Some(path.to_string_lossy().as_ref().into()),
            _ => BUILT_IN.iter().find(|(_, body)| body == self).map(|&(word, _)| word.into()),
        }
    }
}
