//! Draws what is made of lines: the trails, and the highlighted boid's view and forces.

use super::pipeline::{Depth, LayerPass, Material};
use crate::flock::Trails;
use crate::measure::Inspector;
use crate::shaders::render::line::LINE_FRAGMENT;
use crate::shaders::render::{highlight, trails};

pub(super) fn draw_trails(layer: &mut LayerPass<'_>, Trails { points, .. }: &Trails) {
    let material = Material::procedural(trails::TRAIL_VERTEX, LINE_FRAGMENT, Depth::Translucent);
    layer.set(material, trails::Bindings { points }.into());
    layer.pass.draw(0..6 * points.item_count(), 0..1);
}

pub(super) fn draw_highlight(layer: &mut LayerPass<'_>, Inspector { inspection, neighbors }: &Inspector) {
    let material = Material::procedural(highlight::HIGHLIGHT_VERTEX, LINE_FRAGMENT, Depth::OnTop);
    layer.set(material, highlight::Bindings { inspection, neighbors }.into());
    layer.pass.draw_indirect(inspection, 0);
}
