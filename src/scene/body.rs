//! What a species is drawn as, and how that moves.

use std::path::PathBuf;

use toml::Value;

use super::setting::{Kind, Range};
use super::{Species, Stroke};

/// Birds cruise at 20 body lengths a second or more, and fish at a few.
const FLYING_LENGTHS_PER_SECOND: f32 = 12.0;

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

impl Species {
    /// `cruise_speed`, within the limits.
    pub fn cruising_speed(&self) -> f32 {
        self.cruise_speed.max(self.min_speed).min(self.max_speed)
    }

    /// Its stroke, with `auto` settled.
    pub fn stroke(&self) -> Stroke {
        match (self.stroke, &self.body) {
            (Stroke::Auto, Body::Starling) => Stroke::Flap,
            (Stroke::Auto, Body::Arrow) => Stroke::Rigid,
            (Stroke::Auto, Body::Model(_)) if self.cruise_speed > FLYING_LENGTHS_PER_SECOND * self.length => {
                Stroke::Flap
            }
            (Stroke::Auto, _) => Stroke::Swim,
            (chosen, _) => chosen,
        }
    }
}
