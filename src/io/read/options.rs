//! What the user says about a track file.

use crate::io::quoted;

/// The words of `--layout`.
pub(crate) const LAYOUTS: [&str; 8] = ["long", "wide", "gps", "mot", "eth", "juelich", "dlc-single", "dlc-points"];

/// What a track file does not say itself. Each is as the option of `stormo analyze` with that name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrackOptions {
    /// Frames a second, for a file with no times.
    pub fps: Option<f64>,
    /// Meters for each unit of the file.
    pub scale: Option<f64>,
    /// Each pairs one of Stormo's columns with the file's own name for it.
    pub columns: Vec<(String, String)>,
    /// Settles the layout of a file that could have several.
    pub layout: Option<String>,
    /// The body parts whose middle is an animal's position. With none, all are used.
    pub parts: Vec<String>,
    /// A part that DeepLabCut gives a lower likelihood is lost. By default it is 0.6.
    pub likelihood: Option<f64>,
    /// Whether the file's z is up, and not its y.
    pub is_z_up: bool,
    /// Reads only the animals of this species.
    pub species: Option<String>,
    /// For a report: about how long the animals take to begin a turn. By default it is 0.5 s, or with no times 15 frames.
    pub turn_span: Option<f64>,
    /// Keys of `measures` and `world`, with their values.
    pub set: Vec<(String, String)>,
    /// The rate of a command's output, which a file with no rate at all is taken to have too.
    pub(crate) output_fps: Option<f64>,
}

impl TrackOptions {
    /// The file's name for a column, if the user gave one.
    pub(super) fn name_of(&self, column: &str) -> Option<&str> {
        self.columns.iter().rfind(|(own, _)| own == column).map(|(_, name)| name.as_str())
    }

    pub(super) fn has_layout(&self, layout: &str) -> bool {
        self.layout.as_deref() == Some(layout)
    }

    /// As a command line gives them, each with a space before it. `fps_option` is that command's name for the rate.
    pub(crate) fn words(&self, fps_option: &str) -> String {
        let mut words = String::new();
        let mut add = |option: &str, value: String| words += &format!(" {option} {}", quoted(value));
        self.columns.iter().for_each(|(column, name)| add("--column", format!("{column}={name}")));
        self.parts.iter().for_each(|part| add("--part", part.clone()));
        for (option, value) in [
            (fps_option, self.fps.map(|fps| fps.to_string())),
            ("--scale", self.scale.map(|scale| scale.to_string())),
            ("--layout", self.layout.clone()),
            ("--likelihood", self.likelihood.map(|likelihood| likelihood.to_string())),
            ("--up", self.is_z_up.then(|| "z".into())),
            ("--species", self.species.clone()),
        ] {
            if let Some(value) = value {
                add(option, value);
            }
        }
        words
    }
}
