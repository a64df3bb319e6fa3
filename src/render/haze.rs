//! Draws the pheromone, as a haze.

use super::pipeline::{Depth, LayerPass, Material};
use crate::flock::Flock;
use crate::shaders::flock::pheromone_grid::PheromoneGrid;
use crate::shaders::render::haze;

pub(super) fn draw(layer: &mut LayerPass<'_>, flock: &Flock) {
    let cells = flock.buffers.pheromone.cell_count;
    if !flock.scene.look.haze || cells == 0 {
        return;
    }
    let pheromone_grid = &flock.gpu.constant("pheromone grid", PheromoneGrid::new(&flock.scene, flock.origin));
    let material = Material::procedural(haze::HAZE_VERTEX, haze::HAZE_FRAGMENT, Depth::Translucent);
    layer.set(material, haze::Bindings { pheromone_grid }.into());
    layer.pass.draw(0..6 * cells, 0..1);
}
