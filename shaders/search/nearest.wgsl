// Finds the k nearest boids in view, however far. For nearly every boid they are in a ball a little wider than at its
// last step, which the grid serves. The tree serves the rest: strays, and boids that face away from everyone.

import package::common::math::largest;
import package::flock::bounds::bounds;
import package::search::eye::{FAR, NOBODY, eye, offset_to};
import package::search::grid::{BOIDS_PER_CUBE, CELLS_PER_CUBE, block_index, grid};
import package::search::slots::{
    SLOTS, earlier_batches, earlier_count, empty_slots, far_indices, far_squares, near_indices, slot_index,
    slot_square, unseen_square,
};
import package::search::walk_ball::{KEEP_NEAREST, budget, is_radius_guessed, walk_ball};
import package::search::walk_tree::fill_slots_from_tree;
import kernel::{Visitor, avoid, see};

// Tries up to three growing balls. Returns whether one held enough boids, within the budget.
fn fill_slots_from_grid(visitor: ptr<function, Visitor>, wanted: u32, first_radius: f32) -> bool {
    var radius = first_radius;
    for (var tries = 0; tries < 3 && budget >= 0; tries++) {
        empty_slots(wanted, radius * radius);
        walk_ball(visitor, radius, KEEP_NEAREST);
        if far_indices.w != NOBODY {
            return budget >= 0;
        }
        radius *= 1.4;
    }
    return false;
}

// A ball likely to hold `count` boids in view, by the size of the cells at the eye.
fn guess_radius(count: u32) -> f32 {
    let block = grid.blocks[block_index(bounds, eye.position)];
    let cube = largest(vec3f(f32(CELLS_PER_CUBE), 1.0, 1.0) / block.cells_per_meter);
    return 0.8 * cube * pow(f32(count) / BOIDS_PER_CUBE, 1.0 / 3.0);
}

// Reports the `count` nearest, nearest first, and returns the distance to the last, or FAR if there are fewer.
// `reach` is what this returned for the same boid at the last step, or 0.
fn see_nearest(visitor: ptr<function, Visitor>, count: u32, reach: f32) -> f32 {
    var radius = 1.07 * reach;
    is_radius_guessed = reach == 0.0;
    if is_radius_guessed {
        radius = guess_radius(count);
    }
    unseen_square = FAR * FAR;
    for (var left = count; left > 0u; left -= min(left, SLOTS)) {
        let wanted = min(left, SLOTS);
        if left < count {
            earlier_batches[earlier_count / 4u] = near_indices + 1u;
            earlier_batches[earlier_count / 4u + 1u] = far_indices + 1u;
            earlier_count += SLOTS;
        }
        budget = select(-1, 400 + 24 * i32(count), reach < FAR);
        if !fill_slots_from_grid(visitor, wanted, radius) {
            fill_slots_from_tree(wanted);
            // The tree skips what is out of view.
            unseen_square = 0.0;
        }
        for (var slot = SLOTS - wanted; slot < SLOTS; slot++) {
            let index = slot_index(slot);
            if index == NOBODY {
                return FAR;
            }
            let offset = offset_to(index);
            let distance = sqrt(slot_square(slot));
            see(visitor, index, offset, distance);
            avoid(visitor, index, offset, distance);
        }
    }
    return sqrt(far_squares.w);
}
