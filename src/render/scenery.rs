//! Draws the ground and the obstacles, in the order that they need.

use super::camera::Camera;
use super::pipeline::LayerPass;
use super::{ground, obstacles, solids};
use crate::flock::Flock;

/// `scale` is the view's. `draw_on_ground` is called before anything that stands on the ground is drawn.
pub(super) fn draw(
    layer: &mut LayerPass<'_>,
    flock: &Flock,
    camera: &Camera,
    scale: f32,
    draw_on_ground: impl FnOnce(&mut LayerPass<'_>),
) {
    // A holdout adds no color, so it can hide only what is drawn after it.
    solids::draw(layer, flock, true);
    obstacles::draw(layer, flock, camera, true);
    ground::draw(layer, flock, scale);
    draw_on_ground(layer);
    solids::draw(layer, flock, false);
    obstacles::draw(layer, flock, camera, false);
}
