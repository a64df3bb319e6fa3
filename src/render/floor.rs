//! Where the backdrop's ground is.

use crate::scene::{Backdrop, Scene};

/// The height of the land or the seabed.
pub(super) fn floor(scene: &Scene) -> f32 {
    let usual = scene.world.size[1] * if scene.look.backdrop == Backdrop::Water { -1.4 } else { -0.5 };
    scene.ground_base().unwrap_or(usual)
}
