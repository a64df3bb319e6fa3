//! The color that a species is drawn in.

use toml::Value;

use super::setting::{Kind, Range};

const NATURAL: &str = "natural";

/// Red, green and blue in sRGB, or `None` for the body's own colors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Color(pub Option<[u8; 3]>);

impl Kind for Color {
    fn allowed(_: &Range) -> String {
        format!("{NATURAL}, or a color such as \"#ff8800\"")
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        let text = value.as_str()?;
        if text.eq_ignore_ascii_case(NATURAL) {
            return Some(Self(None));
        }
        let is_hex = |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let [_, rgb @ ..] = u32::from_str_radix(text.strip_prefix('#').filter(is_hex)?, 16).ok()?.to_be_bytes();
        Some(Self(Some(rgb)))
    }

    fn to_toml(&self) -> Option<Value> {
        Some(self.0.map_or(NATURAL.into(), |[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}").into()))
    }
}
