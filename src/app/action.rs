//! What the user can ask for, by a key, the pointer or a button.

use std::path::PathBuf;

use glam::Vec2;

use crate::scene::Viewpoint;

/// Moves are in picture heights, rightward and downward, and places count from the picture's middle.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    Click(Vec2),
    /// By position among the built-in scenes.
    OpenScene(usize),
    /// Or a link.
    OpenFile(PathBuf),
    Browse,
    /// Of all species together.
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
