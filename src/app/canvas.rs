//! What the parts of the viewer that need no window must know about the window.

use crate::render::Size;

#[derive(Clone, Copy)]
pub(super) struct Canvas {
    pub size: Size,
    /// Whether the window uses the adapter that a command with no window would pick by itself.
    pub is_first_adapter: bool,
    /// Whether a file can be dropped on the window.
    pub takes_drops: bool,
}
