//! What was recognized in a track file, and what was assumed.

/// What a file's lengths are in, once any scale has been applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    Meters,
    Pixels,
    Unknown,
}

impl Unit {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Meters => "m",
            Self::Pixels => "px",
            Self::Unknown => "units",
        }
    }
}

#[derive(Clone)]
pub(crate) struct About {
    /// As the user would name it, such as `DeepLabCut`.
    pub layout: &'static str,
    /// Each is something that was assumed, as a clause.
    pub notes: Vec<String>,
    /// Frames a second, if the file or the user gives them.
    pub fps: Option<f64>,
    pub unit: Unit,
    /// Whether its y counts downward, as a picture's rows do.
    pub is_y_down: bool,
    /// In the unit of its positions, if it gives one.
    pub body_length: Option<f64>,
    /// Whether its layout is one for people.
    pub has_people: bool,
    /// Whether its positions were degrees.
    pub is_on_a_map: bool,
}

impl About {
    pub(super) fn new(layout: &'static str, unit: Unit) -> Self {
        let (is_y_down, notes) = (unit == Unit::Pixels, Vec::new());
        Self { layout, notes, fps: None, unit, is_y_down, body_length: None, has_people: false, is_on_a_map: false }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// One sentence with all that was recognized and assumed.
    pub fn sentence(&self) -> String {
        let layout = format!("read as {}", self.layout);
        Vec::from_iter([&layout].into_iter().chain(&self.notes).map(String::as_str)).join("; ")
    }
}

/// Some names from a file, for a message.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 12;
    let mut names: Vec<String> = names.into_iter().take(MOST + 1).map(|name| shown(name.as_ref())).collect();
    if names.len() > MOST {
        names[MOST] = "...".into();
    }
    names.join(", ")
}

/// A name from a file, cut short, and with nothing that a terminal would act on.
pub(crate) fn shown(name: &str) -> String {
    name.chars().take(40).map(|letter| if letter.is_control() { '\u{fffd}' } else { letter }).collect()
}
