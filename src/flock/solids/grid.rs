//! The table and the grid by which animals find the nearest of many obstacles. shaders/flock/nearby.wgsl reads them.

use glam::{Vec3, Vec4};

use super::Placed;
use crate::flock::{Origin, Variant};
use crate::gpu::{Gpu, Kernel, Store};
use crate::scene::{Obstacle, Scene, World};
use crate::shaders::flock::nearby::{self, TEXELS_PER_CELL, TEXELS_PER_SOLID};
use crate::shaders::flock::params::{self, ObstacleGrid, Params, Solid};
use crate::shaders::flock::{list_obstacles, solids};
use crate::shaders::{Array, BindingSet};

const MOST_CELLS: f32 = 32768.0;

const _: () = assert!(size_of::<Solid>() == TEXELS_PER_SOLID as usize * size_of::<Vec4>());

#[derive(Clone)]
pub(super) struct Grid {
    /// What it was made for.
    obstacles: Vec<Obstacle>,
    world: World,
    pub on_gpu: ObstacleGrid,
    table: Array,
    cells: Array,
}

/// Each plain ball's center and radius, in local coordinates.
pub(crate) fn balls(scene: &Scene, origin: Origin) -> impl Iterator<Item = Vec4> {
    scene.balls().map(move |ball| origin.place(scene, ball.center).extend(ball.ball_radius()))
}

/// Cells that are about cubes, over all of the obstacles or all of a wrapped world.
fn lay_cells(scene: &Scene, origin: Origin, solids: &[Placed]) -> ObstacleGrid {
    let boxes =
        balls(scene, origin).map(|ball| (ball.truncate(), Vec3::splat(ball.w))).chain(solids.iter().map(|solid| {
            let Solid { center, half_size, x_axis, y_axis, z_axis, .. } = solid.on_gpu;
            (center, glam::Mat3::from_cols(x_axis, y_axis, z_axis).abs() * half_size)
        }));
    let (low, high) = match scene.world.wraps() {
        true => (-0.5 * scene.world.extent(), 0.5 * scene.world.extent()),
        false => boxes.fold((Vec3::MAX, Vec3::MIN), |(low, high), (center, half_size)| {
            // Wider than the margins at which animals are stopped.
            let reach = 1.001 * half_size + 1e-5 * center.abs().max_element();
            (low.min(center - reach), high.max(center + reach))
        }),
    };
    let (low, size) = (scene.world.project(low), scene.world.project(high - low));
    let cells_at = |side: f32| (size / side).ceil().max(Vec3::ONE);
    let mut side = size.max_element() / MOST_CELLS;
    while cells_at(side).element_product() > MOST_CELLS {
        side *= 1.05;
    }
    ObstacleGrid {
        low,
        is_free_beyond: scene.obstacles.iter().all(|obstacle| !obstacle.inside).into(),
        cell_size: (size / cells_at(side)).max(Vec3::splat(1e-9)),
        cells: cells_at(side).as_uvec3(),
        ..ObstacleGrid::default()
    }
}

impl Grid {
    /// For a scene that has only a few obstacles, and so never reads it.
    pub fn unused(none: &Array) -> Self {
        let (world, on_gpu) = (World::default(), ObstacleGrid::default());
        Self { obstacles: Vec::new(), world, on_gpu, cells: none.clone(), table: none.clone() }
    }

    /// `solid_fields` are those of the solids.
    pub fn bake(gpu: &Gpu, scene: &Scene, origin: Origin, solids: &[Placed], solid_fields: &Array) -> Self {
        let mut texels: Vec<[u32; 4]> = balls(scene, origin).map(bytemuck::cast).collect();
        let on_gpu = lay_cells(scene, origin, solids);
        let settings = Params {
            world_size: scene.world.extent(),
            ball_count: texels.len() as u32,
            solid_count: solids.len() as u32,
            obstacle_grid: on_gpu,
            ..Params::default()
        };
        texels.extend(
            solids.iter().flat_map(|solid| bytemuck::cast::<_, [[u32; 4]; TEXELS_PER_SOLID as usize]>(solid.on_gpu)),
        );
        let cell_count = on_gpu.cells.element_product();
        let table = gpu.filled_array("obstacles", texels);
        let cells = gpu.array("obstacles' cells", TEXELS_PER_CELL * cell_count, Store::Texture);
        let grid = Self { obstacles: scene.obstacles.clone(), world: scene.world.clone(), on_gpu, table, cells };

        let params = &gpu.buffer("obstacles' params", gpu.faults.params_length(), wgpu::BufferUsages::UNIFORM);
        gpu.write(params, &[settings]);
        let bindings = (grid.bindings())
            .with(params::Bindings { params })
            .with(solids::Bindings { solid_fields })
            .with(list_obstacles::Bindings { listed_cells: &grid.cells });
        gpu.dispatch([&Kernel::new(gpu, Variant::new(scene).of(list_obstacles::MAIN), &bindings).on(cell_count)]);
        grid
    }

    pub fn suits(&self, scene: &Scene) -> bool {
        self.obstacles == scene.obstacles && self.world == scene.world
    }

    pub fn bindings(&self) -> BindingSet<'_> {
        nearby::Bindings { obstacle_table: &self.table, obstacle_cells: &self.cells }.into()
    }
}
