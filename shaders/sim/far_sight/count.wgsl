// Sums the boids into far sight's cells, and empties the cells again.

import package::flock::newest::motions;
import package::flock::params::params;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::sim::far_sight::cells::{
    NO_CELL, address_of, cell_list, claim_cell, owners, parts_of_one, place_sums, table, velocity_sums,
};

// Boids are stored near their neighbors, so a thread that takes several in a row seldom has to change cell.
const BOIDS_PER_THREAD: u32 = 8u;

// What a thread has yet to add to a cell.
struct Tally {
    cell: vec4i,
    owner: u32,
    count: u32,
    place: vec3u,
    velocity: vec3i,
}

fn add_to_cell(tally: Tally) {
    if tally.count == 0u {
        return;
    }
    atomicAdd(&place_sums[tally.owner].count, tally.count);
    atomicAdd(&place_sums[tally.owner].x, tally.place.x);
    atomicAdd(&place_sums[tally.owner].y, tally.place.y);
    atomicAdd(&place_sums[tally.owner].z, tally.place.z);
    atomicAdd(&velocity_sums[tally.owner].x, bitcast<u32>(tally.velocity.x));
    atomicAdd(&velocity_sums[tally.owner].y, bitcast<u32>(tally.velocity.y));
    atomicAdd(&velocity_sums[tally.owner].z, bitcast<u32>(tally.velocity.z));
}

@compute @workgroup_size(WORKGROUP)
fn fill(thread: Thread) {
    let first = BOIDS_PER_THREAD * thread_index(thread);
    var tally = Tally();
    for (var boid = first; boid < min(first + BOIDS_PER_THREAD, params.count); boid++) {
        let address = address_of(boid);
        let species = address.cell.w;
        if params.far_sight[species].weight == 0.0 {
            owners[boid] = NO_CELL;
            continue;
        }
        if tally.count == 0u || any(address.cell != tally.cell) {
            add_to_cell(tally);
            tally = Tally();
            tally.cell = address.cell;
            tally.owner = claim_cell(address.cell, boid);
        }
        let share = motions[boid].velocity / max(params.species[species].max_speed, 1e-9);
        tally.count++;
        tally.place += address.parts;
        tally.velocity += vec3i(round(clamp(share, vec3f(-1.0), vec3f(1.0)) * parts_of_one()));
        owners[boid] = tally.owner;
    }
    add_to_cell(tally);
}

// A thread for each cell.
@compute @workgroup_size(WORKGROUP)
fn empty(thread: Thread) {
    let index = thread_index(thread);
    if index >= atomicLoad(&cell_list[0]) {
        return;
    }
    let owner = atomicExchange(&table[atomicLoad(&cell_list[1u + index])], 0u) - 1u;
    atomicStore(&place_sums[owner].count, 0u);
    atomicStore(&place_sums[owner].x, 0u);
    atomicStore(&place_sums[owner].y, 0u);
    atomicStore(&place_sums[owner].z, 0u);
    atomicStore(&velocity_sums[owner].x, 0u);
    atomicStore(&velocity_sums[owner].y, 0u);
    atomicStore(&velocity_sums[owner].z, 0u);
}
