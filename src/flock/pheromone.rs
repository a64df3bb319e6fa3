//! The pheromone's grid.

use glam::UVec3;

use super::origin::Origin;
use crate::gpu::{Gpu, Store};
use crate::scene::{Edges, Scene};
use crate::shaders::flock::pheromone_grid::PheromoneGrid;
use crate::shaders::sim::spread_pheromone::Cell;
use crate::shaders::{Array, Buffer};

impl PheromoneGrid {
    pub fn new(scene: &Scene, origin: Origin) -> Self {
        let (cells, side) = scene.pheromone_cells();
        let corner = -0.5 * side * cells.as_vec3();
        // In a world with open edges, the grid is centered where the run starts.
        let origin = if scene.world.edges == Edges::Steer { origin.to_local(corner) } else { corner };
        Self { origin, threshold: scene.pheromone.threshold, side, cells, ..Self::default() }
    }
}

#[derive(Clone)]
pub(crate) struct Pheromone {
    pub cells: Buffer<Cell>,
    /// Its gradient and level in each cell, which boids smell and the renderer draws.
    pub published: Array,
    /// 0 in a scene with no pheromone.
    pub cell_count: u32,
}

impl Pheromone {
    pub(super) fn new(gpu: &Gpu, cells: UVec3) -> Self {
        let cell_count = cells.element_product();
        let published = gpu.array("published pheromone", cell_count, Store::Texture);
        Self { cells: gpu.storage("pheromone", cell_count), published, cell_count }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.cells.size() + self.published.bytes()
    }
}
