//! The machinery that lets a setting be declared once, for files, `--set`, the panel and the printed TOML.

use std::ops::RangeInclusive;

use toml::Value;

use crate::message::{did_you_mean, suggest};

pub(crate) type Range = RangeInclusive<f64>;

/// The range of a setting that is not a number.
pub(crate) const UNBOUNDED: Range = f64::MIN..=f64::MAX;

/// One key of the section `S`.
pub(crate) struct Setting<S> {
    pub key: &'static str,
    /// Its name in the viewer, if the key does not say enough by itself.
    pub label: Option<&'static str>,
    pub help: &'static str,
    pub unit: &'static str,
    pub range: Range,
    /// What a value must be, such as "a number from 0 to 360".
    pub allowed: fn(&Range) -> String,
    /// `None` for an optional key that is left out.
    pub get: fn(&S) -> Option<Value>,
    /// Returns `None`, and changes nothing, if the value is not allowed.
    pub put: fn(&mut S, &Value, &Range) -> Option<()>,
    /// Gives the first section the second's value.
    pub copy: fn(&mut S, &S),
    /// The choices, for a key that is one of a few words.
    pub words: &'static [&'static str],
}

/// A table of a scene file.
pub(crate) trait Section: Default + 'static {
    const SETTINGS: &'static [Setting<Self>];

    fn setting(key: &str) -> Result<&'static Setting<Self>, String> {
        Self::SETTINGS.iter().find(|setting| setting.key == key).ok_or_else(|| {
            let keys: Vec<&str> = Self::SETTINGS.iter().map(|setting| setting.key).collect();
            format!("no such key; {}", suggest(key, &keys))
        })
    }

    /// `None` for an optional key that is left out, or for no key of this section.
    fn value(&self, key: &str) -> Option<Value> {
        (Self::SETTINGS.iter().find(|setting| setting.key == key)?.get)(self)
    }

    /// The nearest number that the key allows.
    fn clamped(key: &str, number: f32) -> f32 {
        let range = &Self::setting(key).expect("the key is declared").range;
        number.clamp(*range.start() as f32, *range.end() as f32)
    }

    fn assign(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let setting = Self::setting(key)?;
        (setting.put)(self, value, &setting.range).ok_or_else(|| {
            let nearest = value.as_str().and_then(|word| did_you_mean(word, setting.words));
            let nearest = nearest.map(|nearest| format!("; {nearest}")).unwrap_or_default();
            format!("must be {}, not {value}{nearest}", (setting.allowed)(&setting.range))
        })
    }
}

/// A type that a setting can have.
pub(crate) trait Kind: Sized {
    const WORDS: &'static [&'static str] = &[];

    fn allowed(range: &Range) -> String;
    fn from_toml(value: &Value, range: &Range) -> Option<Self>;
    fn to_toml(&self) -> Option<Value>;
}

pub(crate) fn number_in(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

fn number(value: &Value, range: &Range) -> Option<f64> {
    number_in(value).filter(|number| range.contains(number))
}

impl Kind for f32 {
    fn allowed(range: &Range) -> String {
        format!("a number from {} to {}", range.start(), range.end())
    }

    fn from_toml(value: &Value, range: &Range) -> Option<Self> {
        number(value, range).map(|number| number as f32)
    }

    fn to_toml(&self) -> Option<Value> {
        // By way of text, so that 0.55 is not printed as 0.550000011920929.
        self.to_string().parse().ok().map(Value::Float)
    }
}

impl<T: Kind> Kind for Option<T> {
    fn allowed(range: &Range) -> String {
        T::allowed(range)
    }

    fn from_toml(value: &Value, range: &Range) -> Option<Self> {
        T::from_toml(value, range).map(Some)
    }

    fn to_toml(&self) -> Option<Value> {
        self.as_ref()?.to_toml()
    }
}

impl Kind for [f32; 3] {
    fn allowed(range: &Range) -> String {
        format!("three numbers [x, y, z], each from {} to {}", range.start(), range.end())
    }

    fn from_toml(value: &Value, range: &Range) -> Option<Self> {
        let numbers = value.as_array()?.iter().map(|item| f32::from_toml(item, range));
        numbers.collect::<Option<Vec<f32>>>()?.try_into().ok()
    }

    fn to_toml(&self) -> Option<Value> {
        self.iter().map(f32::to_toml).collect::<Option<_>>().map(Value::Array)
    }
}

impl Kind for u32 {
    fn allowed(range: &Range) -> String {
        format!("a whole number from {} to {}", range.start(), range.end())
    }

    fn from_toml(value: &Value, range: &Range) -> Option<Self> {
        number(value, range).filter(|number| number.fract() == 0.0).map(|number| number as u32)
    }

    fn to_toml(&self) -> Option<Value> {
        Some(Value::Integer(i64::from(*self)))
    }
}

impl Kind for i64 {
    fn allowed(_: &Range) -> String {
        format!("a whole number from 0 to {}", i64::MAX)
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        value.as_integer().filter(|whole| *whole >= 0)
    }

    fn to_toml(&self) -> Option<Value> {
        Some(Value::Integer(*self))
    }
}

impl Kind for bool {
    fn allowed(_: &Range) -> String {
        "true or false".into()
    }

    fn from_toml(value: &Value, _: &Range) -> Option<Self> {
        value.as_bool()
    }

    fn to_toml(&self) -> Option<Value> {
        Some(Value::Boolean(*self))
    }
}

impl Kind for String {
    fn allowed(range: &Range) -> String {
        format!("text of {} to {} characters", range.start(), range.end())
    }

    fn from_toml(value: &Value, range: &Range) -> Option<Self> {
        let text = value.as_str()?;
        range.contains(&(text.chars().count() as f64)).then(|| text.to_owned())
    }

    fn to_toml(&self) -> Option<Value> {
        Some(Value::String(self.clone()))
    }
}

/// Declares a section: each line is `key: Type = default, "unit", range;` under its help text. Write
/// `field as "key": Type` for a field whose name differs from its key in the file, and `["Label"]` before a key that
/// needs other words in the viewer.
macro_rules! section {
    ($(#[$meta:meta])* $name:ident {
        $($(#[doc = $help:literal])+ $([$label:literal])?
          $key:ident $(as $stored_key:literal)?: $kind:ty = $default:expr $(, $unit:literal, $range:expr)?;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct $name {
            $($(#[doc = $help])+ pub $key: $kind,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)+ }
            }
        }

        impl Section for $name {
            const SETTINGS: &'static [Setting<Self>] = &[$(Setting {
                // In each tuple, the first item is the declared value if there is one, and otherwise the fallback.
                key: ($($stored_key,)? stringify!($key),).0,
                label: ($(Some($label),)? None::<&str>,).0,
                help: concat!($($help),+).trim_ascii(),
                unit: concat!($($unit)?),
                range: ($($range,)? UNBOUNDED,).0,
                allowed: <$kind>::allowed,
                get: |section| section.$key.to_toml(),
                put: |section, value, range| <$kind>::from_toml(value, range).map(|new| section.$key = new),
                copy: |section, other| section.$key.clone_from(&other.$key),
                words: <$kind>::WORDS,
            },)+];
        }
    };
}

/// Declares a setting's type that is one of a few words.
macro_rules! choice {
    ($name:ident { $($variant:ident = $word:literal),+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name {
            $($variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl Kind for $name {
            const WORDS: &'static [&'static str] = &[$($word),+];

            fn allowed(_: &Range) -> String {
                format!("one of {}", Self::WORDS.join(", "))
            }

            fn from_toml(value: &toml::Value, _: &Range) -> Option<Self> {
                let word = value.as_str()?;
                Self::ALL.iter().copied().find(|choice| choice.word().eq_ignore_ascii_case(word))
            }

            fn to_toml(&self) -> Option<toml::Value> {
                Some(self.word().into())
            }
        }
    };
}

pub(crate) use {choice, section};
