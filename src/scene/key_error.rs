//! What is wrong with a scene, and where in its file.

use toml::de::{DeTable, DeValue};

pub(super) type Checked<T> = Result<T, KeyError>;

/// What is wrong with the value at a dotted path.
pub(super) struct KeyError {
    path: Vec<String>,
    why: String,
}

impl KeyError {
    pub fn new(why: impl Into<String>) -> Self {
        Self { path: Vec::new(), why: why.into() }
    }

    pub fn under(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    /// The message, with the line of the key in `text`. If `text` lacks the key, the line is that of the nearest table
    /// above it.
    pub fn in_text(&self, text: &str) -> String {
        let line = self.start_in(text).map(|start| format!("line {}: ", text[..start].matches('\n').count() + 1));
        format!("{}{self}", line.unwrap_or_default())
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
        write!(out, "{}: {}", self.path.join("."), self.why)
    }
}
