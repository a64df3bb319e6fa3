//! What is wrong with a scene, and where in its file.

use toml::de::{DeTable, DeValue};

use crate::shaders::syntax::line_of;
use crate::shaders::user_rule::Mistake;

pub(super) type Checked<T> = Result<T, KeyError>;

/// What is wrong with the value at a dotted path.
pub(super) struct KeyError {
    path: Vec<String>,
    why: String,
    /// For a mistake in code, its line and column within the value.
    place: Option<(usize, usize)>,
}

impl KeyError {
    pub fn new(why: impl Into<String>) -> Self {
        Self { path: Vec::new(), why: why.into(), place: None }
    }

    pub fn in_code(Mistake { message, place }: Mistake) -> Self {
        Self { place, ..Self::new(message) }
    }

    pub fn under(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    /// The message, with the line of the key in `text`. If `text` lacks the key, the line is that of the nearest table
    /// above it.
    pub fn in_text(&self, text: &str) -> String {
        let Some(start) = self.start_in(text) else { return self.to_string() };
        let line = line_of(text, start);
        // Code that starts on a line of its own has the same columns in the file.
        let has_own_lines = matches!(text[start..].lines().next(), Some("'''" | "\"\"\""));
        match self.place.filter(|_| has_own_lines) {
            Some((down, column)) => {
                format!("line {}, column {column}: {}: {}", line + down, self.path.join("."), self.why)
            }
            None => format!("line {line}: {self}"),
        }
    }

    fn start_in(&self, text: &str) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
        let (mut value, mut start) = (&root, None);
        for key in &self.path {
            let named = || {
                let entries = value.as_array()?;
                let is_named =
                    |entry: &DeValue<'_>| entry.get("name").and_then(|name| name.get_ref().as_str()) == Some(key);
                let unnamed = || entries.iter().find(|entry| entry.get_ref().get("name").is_none());
                entries.iter().find(|entry| is_named(entry.get_ref())).or_else(unnamed)
            };
            let found = value.get(key.as_str()).or_else(|| value.get(key.parse::<usize>().ok()?)).or_else(named);
            if let Some(found) = found {
                (value, start) = (found.get_ref(), Some(found.span().start));
            }
        }
        start
    }
}

impl std::fmt::Display for KeyError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: {}", self.path.join("."), Mistake { message: self.why.clone(), place: self.place })
    }
}
