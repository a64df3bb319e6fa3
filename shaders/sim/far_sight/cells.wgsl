// The cells in which far sight counts the boids. Only cells that hold a boid exist, in a hash table, so the world can
// be of any size. The first boid to claim a cell owns it, and the cell's data is kept at that boid's index. Which boid
// that is varies from run to run, but the data does not, since it is summed in whole numbers.

import package::common::random::hash;
import package::flock::boid::SPECIES_MASK;
import package::flock::newest::{motions, places};
import package::flock::params::{SightGrid, params};
import package::flock::run_state::run_state;
import package::flock::wrap::WRAP;

// Which grid the kernels are working on.
struct Level {
    // FINE or COARSE.
    @size(16) index: u32,
}

// Each is a sum over a cell's boids, in the parts that `part_bits` gives.
struct PlaceSum {
    count: atomic<u32>,
    // From the cell's corner.
    x: atomic<u32>,
    y: atomic<u32>,
    z: atomic<u32>,
}

// As a share of `max_speed`, in two's complement.
struct VelocitySum {
    x: atomic<u32>,
    y: atomic<u32>,
    @size(8) z: atomic<u32>,
}

var<uniform> level: Level;
// For each slot of the hash table, its cell's owner + 1, or 0. Its length is a power of two, and it is never full.
var<storage, read_write> table: array<atomic<u32>>;
// The number of cells, and then the slot of each.
var<storage, read_write> cell_list: array<atomic<u32>>;
var<storage, read_write> place_sums: array<PlaceSum>;
var<storage, read_write> velocity_sums: array<VelocitySum>;
// For each boid, the owner of its cell.
var<storage, read_write> owners: array<u32>;

const NO_CELL: u32 = 0xffffffffu;

// Where a boid is in the grid.
struct Address {
    // The cell's coordinates, and the boid's species, since each species has cells of its own.
    cell: vec4i,
    // From the cell's corner.
    parts: vec3u,
}

// A cell's side has 2^this parts: 1,024, or as many as let a sum over all the boids fit in 31 bits.
fn part_bits() -> u32 {
    return min(countLeadingZeros(params.count) - 1u, 10u);
}

fn parts_of_one() -> f32 {
    return f32(1u << part_bits());
}

fn grid_of(species: u32) -> SightGrid {
    return params.far_sight[species].grids[level.index];
}

fn wrap_cell(cell: vec3i, grid: SightGrid) -> vec3i {
    if !WRAP {
        return cell;
    }
    // Made positive first, since drivers disagree on the remainder of a negative number.
    let across = grid.cells_across;
    return vec3i(vec3u(cell + 4 * vec3i(across)) % across);
}

// Every kernel must put a boid in the same cell. So there is one multiplication here, which every GPU rounds alike, and
// the rest is in whole numbers.
fn address_of(boid: u32) -> Address {
    let species = motions[boid].tag & SPECIES_MASK;
    let grid = grid_of(species);
    let bits = vec3u(part_bits());
    let within_cell = (vec3u(1u) << bits) - 1u;
    // The grid lies somewhere else at each look, so that it leaves no mark on the flock.
    let shift = (vec3u(hash(run_state.step ^ params.seed)) >> vec3u(0u, 10u, 20u)) & within_cell;
    let position = places[boid].position;
    let scaled = floor(position * (grid.cells_per_meter * parts_of_one()));
    let parts = vec3i(clamp(scaled, vec3f(-2e9), vec3f(2e9))) + vec3i(shift);
    return Address(vec4i(wrap_cell(parts >> bits, grid), i32(species)), vec3u(parts) & within_cell);
}

// A place within a cell, in cells from its corner.
fn in_cells(parts: vec3f) -> vec3f {
    return (parts + 0.5) / parts_of_one();
}

fn first_slot(cell: vec4i) -> u32 {
    let mixed = vec4u(cell) * vec4u(73856093u, 19349663u, 83492791u, 2654435761u);
    return hash(mixed.x + mixed.y + mixed.z + mixed.w) & (arrayLength(&table) - 1u);
}

fn next_slot(slot: u32) -> u32 {
    return (slot + 1u) & (arrayLength(&table) - 1u);
}

// The owner of a cell, which is `boid` if the cell had none.
fn claim_cell(cell: vec4i, boid: u32) -> u32 {
    var slot = first_slot(cell);
    var owner = NO_CELL;
    while owner == NO_CELL {
        let claim = atomicCompareExchangeWeak(&table[slot], 0u, boid + 1u);
        // The exchange may also fail for no reason, and the same slot is then tried again.
        if claim.exchanged {
            atomicStore(&cell_list[1u + atomicAdd(&cell_list[0], 1u)], slot);
            owner = boid;
        } else if claim.old_value != 0u {
            owner = select(NO_CELL, claim.old_value - 1u, all(address_of(claim.old_value - 1u).cell == cell));
            slot = next_slot(slot);
        }
    }
    return owner;
}

// The owner of a cell, or NO_CELL if it is empty.
fn find_cell(cell: vec4i) -> u32 {
    var slot = first_slot(cell);
    var entry = atomicLoad(&table[slot]);
    while entry != 0u && any(address_of(entry - 1u).cell != cell) {
        slot = next_slot(slot);
        entry = atomicLoad(&table[slot]);
    }
    return entry - 1u;
}
