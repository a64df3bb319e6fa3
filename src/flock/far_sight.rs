//! Far sight's settings as the kernels read them, and the memory for its cells.

use std::f32::consts::PI;

use glam::Vec3;

use super::extra::READ_ONLY_BYTES_PER_BOID;
use crate::gpu::{Gpu, Store};
use crate::scene::{Species, World};
use crate::shaders::flock::params::{FarSight, SightGrid};
use crate::shaders::sim::far_sight::cells::{self, Level, PlaceSum, VelocitySum};
use crate::shaders::sim::far_sight::surroundings::WIDTHS_IN_SIGHT;
use crate::shaders::{Array, Buffer};

/// At the most, for each boid's sight and for the cells.
pub(super) const BYTES_PER_BOID: u64 = READ_ONLY_BYTES_PER_BOID + 84;
/// More would not fit in 32 bits with their parts.
const MOST_CELLS_ACROSS: f32 = 1e6;
/// See `sheet_radius`.
const SHARE_OF_A_SMALL_FLOCK: f32 = 0.4;
const LEAST_SHARE_OF_FAR_RADIUS: f32 = 0.4;

/// How far a boid sees its sheet. If that took in most of the flock, every boid would steer by the same view, and the
/// flock would be one smooth oval. So in a small flock it is less than `far_radius`.
fn sheet_radius(species: &Species) -> f32 {
    let flock_radius = (species.count as f32 / (PI * species.sheet_density)).sqrt();
    (SHARE_OF_A_SMALL_FLOCK * flock_radius).clamp(LEAST_SHARE_OF_FAR_RADIUS * species.far_radius, species.far_radius)
}

impl FarSight {
    pub(super) fn new(world: &World, species: &Species) -> Self {
        Self {
            grids: [sheet_radius(species), species.far_range].map(|radius| SightGrid::new(world, radius)),
            weight: species.far_sight,
            sheet_gain: species.sheet_gain,
            sheet_density: species.sheet_density,
            alignment: species.far_alignment,
            rejoin_gain: species.rejoin_gain,
            ..Self::default()
        }
    }
}

impl SightGrid {
    /// A boid sees two cells far. In a wrapped world they are stretched to fit it a whole number of times.
    fn new(world: &World, radius: f32) -> Self {
        let side = 0.5 * radius;
        let across = (world.extent() / side).floor().clamp(Vec3::ONE, Vec3::splat(MOST_CELLS_ACROSS));
        Self {
            cells_per_meter: if world.wraps() { across / world.extent() } else { Vec3::splat(1.0 / side) },
            width: radius / WIDTHS_IN_SIGHT,
            cells_across: across.as_uvec3(),
            ..Self::default()
        }
    }
}

/// Enough for every boid to be alone in its cell. The cells are empty between looks.
pub(crate) struct SightCells {
    table: Buffer<u32>,
    cell_list: Buffer<u32>,
    place_sums: Buffer<PlaceSum>,
    velocity_sums: Buffer<VelocitySum>,
    owners: Buffer<u32>,
    pub first_views: Array,
    pub second_views: Array,
}

impl SightCells {
    pub(super) fn new(gpu: &Gpu, slots: u32) -> Self {
        Self {
            // A hash table slows down sharply once it is over two thirds full.
            table: gpu.storage("sight table", (slots + slots / 2 + 1).next_power_of_two()),
            cell_list: gpu.storage("sight cells", slots + 1),
            place_sums: gpu.storage("place sums", slots),
            velocity_sums: gpu.storage("velocity sums", slots),
            owners: gpu.storage("cell owners", slots),
            first_views: gpu.array("first views", slots, Store::Texture),
            second_views: gpu.array("second views", slots, Store::Texture),
        }
    }

    pub fn bindings<'a>(&'a self, level: &'a Buffer<Level>) -> cells::Bindings<'a> {
        let Self { table, cell_list, place_sums, velocity_sums, owners, .. } = self;
        cells::Bindings { level, table, cell_list, place_sums, velocity_sums, owners }
    }

    pub(super) fn bytes(&self) -> u64 {
        let lists = self.table.size() + self.cell_list.size() + self.owners.size();
        let views = self.first_views.bytes() + self.second_views.bytes();
        lists + self.place_sums.size() + self.velocity_sums.size() + views
    }
}
