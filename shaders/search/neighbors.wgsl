// The exact neighbor search, which steering, links and measures share.
//
// It hands what it finds to the kernel that is being compiled, which must define these three:
//   Visitor                                   any type, to hold what the kernel learns
//   see(visitor, index, offset, distance)     called once for each neighbor
//   avoid(visitor, index, offset, distance)   called once for each neighbor, and each other boid in the personal space
// The order of the calls depends only on the sorted state. Both functions only note what was found: neither steers.

import package::flock::boid::SPECIES_MASK;
import package::flock::params::params;
import package::flock::sorted::{memory_at, motion_at, place_at};
import package::search::eye::{Eye, eye};
import package::search::nearest::see_nearest;
import package::search::slots::unseen_square;
import package::search::walk_ball::{
    ANY_NEAREST, REPORT_WITHIN, has_nearest, neighbor_square, personal_square, walk_ball,
};
import kernel::Visitor;

// Finds the neighbors of the sorted boid at `index`, by its species' radius or number. Returns the boid's next
// `Memory.reach`.
fn find_neighbors(visitor: ptr<function, Visitor>, index: u32) -> f32 {
    let motion = motion_at(index);
    let velocity = motion.velocity;
    let position = place_at(index).position;
    let species = motion.tag & SPECIES_MASK;
    eye = Eye(position, index, velocity, params.species[species].fov_cos_square);
    let personal_space = params.species[species].personal_space;
    personal_square = personal_space * personal_space;
    var radius = params.species[species].radius;
    var within = max(radius, personal_space);
    var new_reach = 0.0;
    if ANY_NEAREST && params.species[species].nearest > 0u {
        new_reach = see_nearest(visitor, params.species[species].nearest, memory_at(index).reach);
        radius = 0.0;
        has_nearest = true;
        // Any other boid in the personal space is out of view, or else no nearer than the last neighbor.
        let may_have_others = (unseen_square < personal_square) | (new_reach < personal_space);
        within = select(0.0, personal_space, may_have_others);
    }
    neighbor_square = radius * radius;
    if within > 0.0 {
        walk_ball(visitor, within, REPORT_WITHIN);
    }
    return new_reach;
}
