//! The drawings that a picture is the mean of.

/// One drawing of the run. A picture is the mean of one or more.
#[derive(Clone, Copy)]
pub(crate) struct Exposure {
    /// From 0 at the state before the last step to 1 at the newest.
    pub blend: f32,
    /// From 0. They are drawn in order, and the last one makes the picture.
    pub index: u32,
    pub count: u32,
}

impl Exposure {
    pub fn single(blend: f32) -> Self {
        Self { blend, index: 0, count: 1 }
    }
}
