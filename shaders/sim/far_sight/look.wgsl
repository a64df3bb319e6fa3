// Each boid decides from its surroundings how to steer until its next look. rules/far_sight.wgsl then steers so.

import package::common::math::{FLAT, TAU, Y_AXIS, unit_or};
import package::flock::boid::Sight;
import package::flock::newest::motions;
import package::flock::params::{COARSE, FarSight, params};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::gpu::texels::texel_of;
import package::sim::far_sight::cells::{NO_CELL, address_of, cell_list, grid_of, in_cells, level, owners};
import package::sim::far_sight::surroundings::{Surroundings, moved, unpack_view};

// Added to the variance on each axis, in square widths, for the spread of the boids within their cells.
const SPREAD_IN_A_CELL: f32 = 0.06;
// The count that a boid sees in an endless sheet, with one boid to each square width.
const COUNT_IN_A_SHEET: f32 = 5.15;
// These two are shares of `sheet_gain`: the pull to the height of the surroundings, and the push along the sheet.
const LEVELING: f32 = 0.5;
const SPREADING: f32 = 2.0;
// Where the sheet is too thin, that push becomes a pull, of this share.
const GATHERING: f32 = 0.35;
// The push along the sheet keeps this share of its part across the sheet, so that a crowded sheet thickens.
const THICKENING: f32 = 0.2;
// The pull back to the flock grows from nothing to its full strength between these shares of the flock's radius.
const REJOIN_FROM: f32 = 0.9;
const REJOIN_FULLY: f32 = 1.55;
// The share of that pull along the heading that is left out. A boid would rather turn than change its speed.
const KEEPING_PACE: f32 = 0.4;
// How fast a boid that rejoins takes up the flock's velocity, as a share of `far_alignment`.
const REJOIN_ALIGNMENT: f32 = 0.7;

var first_views: texture_2d<u32>;
var second_views: texture_2d<u32>;
var<storage, read_write> sights: array<Sight>;

// The part of the offset that is across the sheet. The square of the inverse covariance, over its trace, is close to a
// projection on the thinnest axis, and changes smoothly where two axes are equally thin.
fn across_sheet(seen: Surroundings) -> vec3f {
    let c = seen.covariance + SPREAD_IN_A_CELL * mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    // The inverse, but for a factor that cancels.
    let adjugate = mat3x3f(cross(c[1], c[2]), cross(c[2], c[0]), cross(c[0], c[1]));
    let trace = dot(adjugate[0], adjugate[0]) + dot(adjugate[1], adjugate[1]) + dot(adjugate[2], adjugate[2]);
    let offset = seen.offset;
    return adjugate * (adjugate * offset) / trace;
}

// Toward the middle of the sheet, and along it from where it is crowded to where it is thin.
fn keep_to_sheet(seen: Surroundings, settings: FarSight, width: f32) -> vec3f {
    let across = across_sheet(seen);
    let excess = seen.count / (COUNT_IN_A_SHEET * settings.sheet_density * width * width) - 1.0;
    let crowding = select(GATHERING * excess, min(excess, 2.0), excess > 0.0);
    let leveling = select(LEVELING, 0.0, FLAT) * seen.offset.y * Y_AXIS;
    let spreading = -SPREADING * crowding * (seen.offset - (1.0 - THICKENING) * across);
    return settings.sheet_gain * (across + leveling + spreading);
}

// From 0 to 1: how far out a boid is, for a flock of the size that it sees.
fn strayed(seen: Surroundings, settings: FarSight, width: f32) -> f32 {
    let flock_radius = sqrt(seen.count / (0.5 * TAU * settings.sheet_density));
    return saturate((length(seen.offset) * width / flock_radius - REJOIN_FROM) / (REJOIN_FULLY - REJOIN_FROM));
}

// `lag` is the flock's velocity less the boid's.
fn rejoin(seen: Surroundings, settings: FarSight, heading: vec3f, lag: vec3f) -> vec3f {
    let toward = unit_or(seen.offset, vec3f());
    return settings.rejoin_gain * (toward - KEEPING_PACE * heading * dot(toward, heading))
        + REJOIN_ALIGNMENT * settings.alignment * lag;
}

// The coarse grid comes first, and the fine one adds to what it found.
@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index == 0u {
        // The cells have been emptied, and this is the first kernel that does not need their number.
        atomicStore(&cell_list[0], 0u);
    }
    if index >= params.count {
        return;
    }
    let owner = owners[index];
    if owner == NO_CELL {
        sights[index] = Sight();
        return;
    }
    let address = address_of(index);
    let species = u32(address.cell.w);
    let grid = grid_of(species);
    let view = unpack_view(textureLoad(first_views, texel_of(owner), 0), textureLoad(second_views, texel_of(owner), 0));
    let from_middle = (in_cells(vec3f(address.parts)) - view.middle) / (grid.cells_per_meter * grid.width);
    let seen = moved(view.surroundings, from_middle);

    let settings = params.far_sight[species];
    let velocity = motions[index].velocity;
    let lag = seen.velocity * params.species[species].max_speed - velocity;
    if level.index == COARSE {
        let need = strayed(seen, settings, grid.width);
        let pull = need * rejoin(seen, settings, unit_or(velocity, vec3f()), lag);
        sights[index] = Sight(pull, pack2x16unorm(vec2f(0.0, need)));
    } else {
        sights[index].pull += keep_to_sheet(seen, settings, grid.width) + settings.alignment * lag;
        sights[index].place |= pack2x16unorm(vec2f(length(seen.offset), 0.0));
    }
}
