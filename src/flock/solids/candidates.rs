//! Narrows down which obstacles a point can be in, so that placing a flock among many of them is quick.

use glam::{UVec3, Vec3, Vec4, Vec4Swizzles};

use super::Placed;
use crate::scene::World;

const CELLS_ACROSS: u32 = 16;

/// Obstacles are numbered with the plain balls first, and then the solids.
pub(super) struct Candidates {
    low: Vec3,
    cell_size: Vec3,
    /// For each cell, those that may reach into it. The outermost cells have no outer end.
    cells: Vec<Vec<u16>>,
}

impl Candidates {
    pub fn new(world: &World, balls: &[Vec4], solids: &[Placed]) -> Self {
        let of_solid = |solid: &Placed| solid.on_gpu.center.extend(solid.on_gpu.reach);
        let bounds: Vec<Vec4> = balls.iter().copied().chain(solids.iter().map(of_solid)).collect();
        let (low, high) =
            bounds.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), ball| (low.min(ball.xyz()), high.max(ball.xyz())));
        let cell_size = ((high - low) / CELLS_ACROSS as f32).max(Vec3::splat(1e-6));
        let cells = vec![Vec::new(); if bounds.is_empty() { 0 } else { CELLS_ACROSS.pow(3) as usize }];
        let mut candidates = Self { low, cell_size, cells };
        for (index, ball) in bounds.iter().enumerate() {
            // A container blocks all that is beyond it, and in a wrapped world a ball has copies.
            let is_container = index.checked_sub(balls.len()).is_some_and(|solid| solids[solid].on_gpu.side < 0.0);
            let reach = if is_container || world.wraps() { f32::INFINITY } else { 1.01 * ball.w };
            let [first, last] = [-reach, reach].map(|offset| candidates.cell_of(ball.xyz() + offset));
            for (y, z) in (first.z..=last.z).flat_map(|z| (first.y..=last.y).map(move |y| (y, z))) {
                (first.x..=last.x).for_each(|x| candidates.cells[index_of(UVec3::new(x, y, z))].push(index as u16));
            }
        }
        candidates
    }

    fn cell_of(&self, position: Vec3) -> UVec3 {
        ((position - self.low) / self.cell_size).as_uvec3().min(UVec3::splat(CELLS_ACROSS - 1))
    }

    pub fn at(&self, position: Vec3) -> impl Iterator<Item = usize> {
        self.cells.get(index_of(self.cell_of(position))).into_iter().flatten().map(|index| usize::from(*index))
    }
}

fn index_of(cell: UVec3) -> usize {
    (cell.x + CELLS_ACROSS * (cell.y + CELLS_ACROSS * cell.z)) as usize
}
