// The first half of a boid's step: it loads its state, and the search shows it each neighbor.

import package::common::math::unit_or;
import package::common::random::{hash, random_direction};
import package::flock::boid::SPECIES_MASK;
import package::flock::params::{OPTIONAL_FEATURES, params};
import package::flock::sorted::{band_bits_at, life_at, memory_at, motion_at, place_at, pose_at};
import package::law::boid::{Boid, Neighbor, Neighborhood, has_law};
import all_rules::{Sums, avoid_all, flocks_with_all, prepare_all, see_all};
import user_rules::{UserState, begin_user_rules, see_user_rules};

// All that a boid knows when it steers.
struct Perception {
    me: Boid,
    neighborhood: Neighborhood,
    // The `Sum` of each rule that has one.
    sums: Sums,
    // The same for the scene's own rules.
    user: UserState,
}

// Of the sorted boid at `index`, before it has seen any neighbor.
fn begin_perception(index: u32) -> Perception {
    let place = place_at(index);
    let motion = motion_at(index);
    var me = Boid();
    me.position = place.position;
    me.id = place.id;
    me.velocity = motion.velocity;
    me.species = motion.tag & SPECIES_MASK;
    // A boid at rest sets off in a direction of its own.
    me.heading = unit_or(motion.velocity, random_direction(hash(place.id) ^ params.seed));
    me.bank = pose_at(index).bank;
    me.index = index;
    me.settings = params.species[me.species];
    me.tag = motion.tag;
    me.memory = memory_at(index);
    if OPTIONAL_FEATURES && params.has_lives != 0u {
        me.life = life_at(index);
        // A boid leads or follows only for as long as rules/lead.wgsl keeps it so.
        me.life.lead = 0u;
    }
    if OPTIONAL_FEATURES && params.has_bands != 0u {
        me.band_bits = band_bits_at(index);
    }
    if has_law(me) {
        prepare_all(&me);
    } else {
        // Nothing would ever end an alarm or a turn that it was passing on when its law was changed.
        me.tag = me.species;
    }
    return Perception(me, Neighborhood(), Sums(), begin_user_rules(me));
}

fn neighbor_at(me: Boid, index: u32, offset: vec3f, distance: f32) -> Neighbor {
    let motion = motion_at(index);
    let velocity = motion.velocity;
    let species = motion.tag & SPECIES_MASK;
    var other = Neighbor(offset, distance, velocity, species, index, motion.tag, species == me.species);
    if other.is_flockmate {
        other.is_flockmate = flocks_with_all(me, other);
    }
    return other;
}

fn see_neighbor(perception: ptr<function, Perception>, index: u32, offset: vec3f, distance: f32) {
    let other = neighbor_at((*perception).me, index, offset, distance);
    let weight = f32(other.is_flockmate);
    let neighborhood = &(*perception).neighborhood;
    (*neighborhood).count++;
    (*neighborhood).flockmates += weight;
    (*neighborhood).velocity += weight * other.velocity;
    (*neighborhood).offset += weight * offset;
    (*neighborhood).distance += weight * distance;
    (*perception).sums = see_all((*perception).me, other, (*perception).sums);
    (*perception).user = see_user_rules((*perception).user, other);
}

fn avoid_boid(perception: ptr<function, Perception>, index: u32, offset: vec3f, distance: f32) {
    let other = neighbor_at((*perception).me, index, offset, distance);
    (*perception).sums = avoid_all((*perception).me, other, (*perception).sums);
}
