//! Draws the ground, and the shadows that animals cast on it.

use glam::Vec2;

use super::cull::Cull;
use super::meshes::Meshes;
use super::pipeline::{Depth, LayerPass, Material};
use crate::flock::Flock;
use crate::gpu::PipelineSpec;
use crate::shaders::EntryPoint;
use crate::shaders::flock::boid::MAX_PREDATORS;
use crate::shaders::flock::ground::HILLS;
use crate::shaders::render::cull::Draw;
use crate::shaders::render::ground_shadows::{self, SHADOW_FRAGMENT, SHADOW_VERTEX};
use crate::shaders::render::land::HORIZON_SCALES;
use crate::shaders::render::obstacles::HOLDOUT;
use crate::shaders::render::terrain::{self, Clipmap, GROUND_FRAGMENT, GROUND_VERTEX};

/// Across the world, in the finest grid. A coarse map is divided further, since the ground between its pixels is curved.
const FEWEST_CELLS: f32 = 512.0;
const FLAT_CELLS: u32 = 16;
const MOST_LEVELS: u32 = 30;

fn for_ground(entry: EntryPoint, flock: &Flock) -> PipelineSpec {
    PipelineSpec::from(entry).switch(HILLS, flock.scene.ground.is_hilly())
}

/// `scale` is the view's.
pub(super) fn draw(layer: &mut LayerPass<'_>, flock: &Flock, scale: f32) {
    let Some(terrain) = &flock.solids.terrain else { return };
    let (ground, is_hilly) = (terrain.on_gpu, flock.scene.ground.is_hilly());
    let divisions = (FEWEST_CELLS / ground.pixels.as_vec2()).map(f32::log2).ceil().max(Vec2::ZERO).map(f32::exp2);
    let (spacing, cells) = match is_hilly {
        true => (ground.pixel_size / divisions, layer.style.ground_cells()),
        false => (Vec2::splat(scale / FLAT_CELLS as f32), FLAT_CELLS),
    };
    let finest_reach = (cells / 2 - 1) as f32 * spacing.min_element();
    let levels = (1 + (HORIZON_SCALES * scale / finest_reach).log2().ceil() as u32).min(MOST_LEVELS);
    let clipmap = &flock.gpu.constant("clipmap", Clipmap { spacing, cells, ..Clipmap::default() });
    let vertex =
        for_ground(GROUND_VERTEX, flock).switch(HOLDOUT, flock.scene.ground.holdout || layer.style.is_transparent);
    let bindings = flock.solids.bindings().with(terrain::Bindings { clipmap });
    layer.set(Material::procedural(vertex, GROUND_FRAGMENT, Depth::TwoSided), bindings);
    layer.pass.draw(0..6 * cells * cells, 0..levels);
}

/// Call it before anything that stands on the ground is drawn.
pub(super) fn draw_shadows(layer: &mut LayerPass<'_>, flock: &Flock, meshes: &Meshes, cull: &Cull) {
    if flock.solids.terrain.is_none() {
        return;
    }
    let own = ground_shadows::Bindings { casters: &cull.placements, caster_data: &cull.instance_data };
    let material = Material::procedural(for_ground(SHADOW_VERTEX, flock), SHADOW_FRAGMENT, Depth::Translucent);
    layer.set(material, flock.solids.bindings().with(own));
    // This draw has a triangle for each boid that is a mesh.
    layer.pass.draw_indirect(&cull.draws, ((meshes.boids.len() + 1) * size_of::<Draw>()) as u64);
    layer.pass.draw(3 * flock.slots()..3 * (flock.slots() + MAX_PREDATORS), 0..1);
}
