//! Work for the scheduler.

use std::collections::VecDeque;

use crate::gpu::Dispatch;

/// How far a search's threads look, which decides how long it takes in a dense clump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SearchRange {
    /// To the one nearest boid, which costs the same at any density.
    Nearest,
    Neighbors,
    /// `measures.group_distance`.
    Groups,
}

impl SearchRange {
    pub const ALL: [Self; 3] = [Self::Nearest, Self::Neighbors, Self::Groups];
}

/// A dispatch, and what the scheduler must know to estimate its time.
#[derive(Clone)]
pub(crate) struct Task {
    pub dispatch: Dispatch,
    /// `None` for a kernel that is quick however dense the flock is.
    pub(super) range: Option<SearchRange>,
    /// Whether every thread makes a whole search, so that the time it takes shows how fast the device is.
    pub(super) calibrates_budget: bool,
}

impl From<Dispatch> for Task {
    fn from(dispatch: Dispatch) -> Self {
        Self { dispatch, range: None, calibrates_budget: false }
    }
}

impl Task {
    pub fn search(dispatch: Dispatch, range: SearchRange) -> Self {
        Self { dispatch, range: Some(range), calibrates_budget: false }
    }

    pub fn calibrating_budget(self) -> Self {
        Self { calibrates_budget: true, ..self }
    }
}

/// Tasks that are yet to be submitted.
pub(crate) struct TaskQueue {
    pub(super) tasks: VecDeque<Task>,
    /// How many threads of the first task have been submitted already.
    pub(super) threads_done: u32,
}

impl TaskQueue {
    pub fn new(tasks: impl IntoIterator<Item = Task>) -> Self {
        Self { tasks: tasks.into_iter().collect(), threads_done: 0 }
    }

    /// Counting one that has been partly submitted.
    pub fn tasks_left(&self) -> usize {
        self.tasks.len()
    }
}
