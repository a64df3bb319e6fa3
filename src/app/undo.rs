//! Takes edits back, and makes them again.

use std::rc::Rc;

use super::count::LiveCount;
use crate::scene::Scene;
use crate::sim::InitialState;

/// All that an edit can change.
#[derive(Clone)]
pub(super) struct Version {
    pub scene: Scene,
    pub count: LiveCount,
    /// What a reset starts from.
    pub state: Rc<InitialState>,
}

#[derive(Default)]
pub(super) struct UndoHistory {
    /// In each, the nearest to the present comes last.
    pub earlier: Vec<Version>,
    pub later: Vec<Version>,
    is_dragging: bool,
    /// Whether the drag that is under way has made an edit already.
    has_drag_edited: bool,
}

impl UndoHistory {
    /// All the edits of one drag are undone together. Call this at every frame.
    pub fn note_drag(&mut self, is_dragging: bool, is_new_drag: bool) {
        self.has_drag_edited &= is_dragging && !is_new_drag;
        self.is_dragging = is_dragging;
    }

    /// Records an edit, by the version that it replaced.
    pub fn record(&mut self, before: Version) {
        if !self.has_drag_edited {
            self.earlier.push(before);
        }
        self.later.clear();
        self.has_drag_edited = self.is_dragging;
    }
}
