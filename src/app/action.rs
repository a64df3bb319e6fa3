//! What the user can ask for, by a key, the pointer or a button.

use std::path::PathBuf;

use glam::Vec2;

use crate::scene::Viewpoint;

/// Drags and places are in picture heights, rightward and downward. Places count from the picture's middle.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    Click(Vec2),
    /// Opens the built-in scene at this index.
    OpenScene(usize),
    /// Opens a scene file or a link.
    OpenFile(PathBuf),
    Browse,
    /// Sets the number of boids of all species together.
    Count(u32),
    DropObstacle,
    ClearObstacles,
    TogglePredators,
    ToggleNearest,
    TogglePause,
    Step,
    Reset,
    Frame,
    View(Viewpoint),
    NextView,
    SaveScene,
    Screenshot,
    CopyLink,
    CheckGpu,
    TogglePanel,
    ToggleHelp,
    ToggleFullScreen,
}
