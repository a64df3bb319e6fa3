//! Fits what the camera sees into a part of the picture, as a shifted and wider lens would. The eye does not move, so
//! a saved view does not depend on what covered the window.

use glam::{FloatExt, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Framing {
    /// Where the line of sight is: in picture heights from the picture's middle, rightward and downward.
    pub center: Vec2,
    /// How large things are drawn, as a share of their size in the whole picture.
    pub scale: f32,
}

impl Framing {
    pub const WHOLE: Self = Self { center: Vec2::ZERO, scale: 1.0 };
    /// A wider lens would distort the picture.
    const LEAST_SCALE: f32 = 0.5;

    /// For the part between two corners, which are measured as `center` is.
    pub fn within(aspect: f32, top_left: Vec2, bottom_right: Vec2) -> Self {
        // In an upright picture the flock is fitted to the width, and leaves the top and the bottom empty.
        let needed = Vec2::new(aspect, aspect.min(1.0));
        let scale = ((bottom_right - top_left) / needed).min_element().clamp(Self::LEAST_SCALE, 1.0);
        Self { center: top_left.midpoint(bottom_right), scale }
    }

    /// A `share` of the way to another, or that one itself once it is within a pixel or so.
    pub fn toward(self, other: Self, share: f32) -> Self {
        let moved = Self { center: self.center.lerp(other.center, share), scale: self.scale.lerp(other.scale, share) };
        if moved.center.distance(other.center) + (moved.scale - other.scale).abs() < 2e-3 { other } else { moved }
    }
}
