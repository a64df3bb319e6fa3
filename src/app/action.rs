//! What the user can ask for, by a key, the pointer or a button.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::Vec2;

use crate::io::{CHECKPOINT_EXTENSION, TrackFile, has_extension};
use crate::scene::{ModelFile, Viewpoint};

/// Only the first can be read. The others are known so that the user is told to export them as that.
const MODEL_EXTENSIONS: [&str; 8] = ["glb", "gltf", "obj", "fbx", "blend", "dae", "stl", "usdz"];

pub(super) fn is_model(path: &Path) -> bool {
    MODEL_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// What a save writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SaveKind {
    /// A checkpoint, with the view.
    Moment,
    /// A scene file.
    Settings,
    /// A screenshot.
    Picture,
    /// A video of the last few seconds.
    Video,
}

impl SaveKind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Moment => CHECKPOINT_EXTENSION,
            Self::Settings => "toml",
            Self::Picture => "png",
            Self::Video if cfg!(target_family = "wasm") => "webm",
            Self::Video => "mp4",
        }
    }
}

/// Drags and places are in picture heights, rightward and downward. Places count from the picture's middle.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    Frame,
    View(Viewpoint),
    NextView,
    /// Puts the camera behind the boid with this id.
    Ride(u32),

    Click(Vec2),
    /// Sets the number of boids of all species together.
    Count(u32),
    DropObstacle,
    ClearObstacles,
    TogglePredators,
    ToggleNearest,
    /// Keys the present view and settings at the present time.
    AddKey,
    RestoreDefaults,
    Reset,
    Undo,
    Redo,

    TogglePause,
    ToggleSlowMotion,
    Step,
    /// Pauses, and goes to a step of the timeline.
    Seek(u32),
    /// The same, by this many seconds of the run.
    Skip(f32),

    /// Opens the built-in scene at this index.
    OpenScene(usize),
    /// Sets up the experiment at this index.
    OpenExperiment(usize),
    /// Opens a scene file, a checkpoint or a link.
    OpenFile(PathBuf),
    /// Opens a checkpoint that a browser has read, with its file's name.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    OpenCheckpoint(String, Rc<[u8]>),
    /// Plays a track file.
    OpenTracks(TrackFile),
    /// Makes a model the body of a species, which the panel chooses, or of the predator that the camera rides.
    OpenModel(ModelFile),
    Save(SaveKind, PathBuf),
    CancelVideo,
    /// Saves a picture, with no question about its name.
    Screenshot,
    CopyLink,

    /// These are for the window and the panel, and leave the workspace as it is.
    Browse,
    CheckGpu,
    ToggleFullScreen,
    TogglePanel,
    ToggleHelp,
    /// Returns to the panel's first page.
    Back,
    /// Moves the keyboard's focus into the panel.
    FocusPanel,
    FindSetting,
    /// Opens the code of the rule at this index.
    EditRule(usize),
    AskForName(SaveKind),
    /// Makes the panel larger or smaller by this many notches, or with 0 its usual size.
    ScalePanel(i32),
}

impl Action {
    /// Opens a file of any kind, or a link.
    pub fn open(path: PathBuf) -> Self {
        if is_model(&path) {
            Self::OpenModel(ModelFile::at(path))
        } else if TrackFile::has_track_extension(&path) || path.is_dir() {
            Self::OpenTracks(TrackFile::at(path))
        } else {
            Self::OpenFile(path)
        }
    }
}
