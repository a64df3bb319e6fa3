// Works out the surroundings of each of far sight's cells. Every cell in sight counts as all its boids at their middle.

import package::common::math::FLAT;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::gpu::texels::texel_of;
import package::sim::far_sight::cells::{
    NO_CELL, address_of, cell_list, find_cell, grid_of, in_cells, parts_of_one, place_sums, table, velocity_sums,
    wrap_cell,
};
import package::sim::far_sight::surroundings::{CellView, Surroundings, WIDTHS_IN_SIGHT, pack_view, weight_at};

// The two texels of each cell's `CellView`.
var first_views: texture_storage_2d<rgba32uint, write>;
var second_views: texture_storage_2d<rgba32uint, write>;

fn count_in(owner: u32) -> f32 {
    return f32(atomicLoad(&place_sums[owner].count));
}

fn middle_of(owner: u32) -> vec3f {
    let sum = &place_sums[owner];
    let parts = vec3u(atomicLoad(&(*sum).x), atomicLoad(&(*sum).y), atomicLoad(&(*sum).z));
    return in_cells(vec3f(parts) / count_in(owner));
}

fn velocity_of(owner: u32) -> vec3f {
    let sum = &velocity_sums[owner];
    let parts = vec3u(atomicLoad(&(*sum).x), atomicLoad(&(*sum).y), atomicLoad(&(*sum).z));
    return vec3f(bitcast<vec3i>(parts)) / (count_in(owner) * parts_of_one());
}

fn outer_square(vector: vec3f) -> mat3x3f {
    return mat3x3f(vector * vector.x, vector * vector.y, vector * vector.z);
}

// A thread for each cell.
@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index >= atomicLoad(&cell_list[0]) {
        return;
    }
    let owner = atomicLoad(&table[atomicLoad(&cell_list[1u + index])]) - 1u;
    let cell = address_of(owner).cell;
    let grid = grid_of(u32(cell.w));
    let widths_per_cell = 1.0 / (grid.cells_per_meter * grid.width);
    let middle = middle_of(owner);

    var sum = Surroundings();
    for (var near = 0u; near < select(125u, 25u, FLAT); near++) {
        let way = vec3i(vec3u(near % 5u, near / 5u % 5u, select(near / 25u, 2u, FLAT))) - 2;
        let to_nearest_corner = max(abs(vec3f(way) + 0.5 - middle) - 0.5, vec3f()) * widths_per_cell;
        if length(to_nearest_corner) > WIDTHS_IN_SIGHT {
            continue;
        }
        let other = find_cell(vec4i(wrap_cell(cell.xyz + way, grid), cell.w));
        if other != NO_CELL {
            let offset = (vec3f(way) + middle_of(other) - middle) * widths_per_cell;
            let weight = count_in(other) * weight_at(offset);
            sum.count += weight;
            sum.offset += weight * offset;
            sum.covariance += weight * outer_square(offset);
            sum.velocity += weight * velocity_of(other);
        }
    }
    // The cell sees itself, so the count is never 0.
    let offset = sum.offset / sum.count;
    let covariance = sum.covariance * (1.0 / sum.count) - outer_square(offset);
    let texels = pack_view(CellView(middle, Surroundings(sum.count, offset, covariance, sum.velocity / sum.count)));
    textureStore(first_views, texel_of(owner), texels[0]);
    textureStore(second_views, texel_of(owner), texels[1]);
}
