// One step for each boid: it finds its neighbors, steers and moves. It reads only the sorted state and writes only the
// newest, so all boids move at once.

import package::common::math::level_part;
import package::flock::boid::{Memory, Motion, Place, Pose, is_resting};
import package::flock::life::{Life, pack_life};
import package::flock::newest_mut::{memories, motions, places, poses};
import package::flock::params::{LANDING, OPTIONAL_FEATURES, params, sliced_thread_index};
import package::flock::run_state::run_state;
import package::flock::sorted::pose_at;
import package::flock::travel::{Arrival, travel_with_flow};
import package::flock::walk::{lean_at, walk, walks};
import package::gpu::dispatch::{Thread, WORKGROUP};
import package::gpu::texels::texel_of;
import package::law::boid::Boid;
import package::law::condition::{next_energy, next_fear};
import package::law::forces::Arrows;
import package::law::gait::{animate, bout_phase};
import package::law::perceive::{Perception, avoid_boid, begin_perception, see_neighbor};
import package::law::steer::{next_velocity, steer};
import package::search::neighbors::find_neighbors;
import user_rules::{steer_user_rules, store_outcome};

// This kernel binds as many buffers as WebGPU allows, so it writes these to textures, and a later one stores them.
var next_lives: texture_storage_2d<rgba32uint, write>;
var next_bands: texture_storage_2d<rgba32uint, write>;

alias Visitor = Perception;

fn see(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {
    see_neighbor(visitor, index, offset, distance);
}

fn avoid(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {
    avoid_boid(visitor, index, offset, distance);
}

fn arrive(me: Boid, velocity: vec3f) -> Arrival {
    if walks(me.settings.legs) {
        return walk(me.position, velocity, me.settings.legs, me.id);
    } else if LANDING && me.is_resting {
        return Arrival(me.position, me.velocity);
    }
    // A boid that is frightened or too fast glances off what it would otherwise land on.
    let is_slow = length(velocity) <= 0.5 * params.species[me.species].cruise_speed;
    let may_land = me.landing > 0.5 && me.urgency == 0.0 && is_slow;
    return travel_with_flow(me.position, velocity, me.settings.carry, may_land, run_state.step, me.id);
}

// Its bank, beat and effort.
fn pose_on_arrival(me: Boid, before: Pose, arrival: Arrival) -> vec3f {
    let bout = bout_phase(me.settings.gait, me.id, run_state.step);
    let gait = me.settings.gait;
    var pose = animate(vec3f(before.bank, before.beat, before.effort), gait, bout, me.velocity, arrival.velocity);
    if walks(me.settings.legs) {
        pose.x = lean_at(arrival.position, arrival.velocity, me.settings.legs);
    }
    return select(pose, vec3f(), LANDING && is_resting(arrival.velocity));
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = sliced_thread_index(thread);
    if index >= params.count {
        return;
    }
    var perception = begin_perception(index);
    let reach = find_neighbors(&perception, index);
    let neighbors = perception.neighborhood.count;

    var me = perception.me;
    var arrows = Arrows();
    let acceleration = steer(&me, perception.neighborhood, perception.sums, &arrows);
    let outcome = steer_user_rules(perception.user, &arrows);
    let added = select(outcome.acceleration, level_part(outcome.acceleration), walks(me.settings.legs));
    let arrival = arrive(me, next_velocity(me, acceleration + added));
    let velocity = arrival.velocity;
    let next_pose = pose_on_arrival(me, pose_at(index), arrival);

    places[index] = Place(arrival.position, me.id);
    motions[index] = Motion(velocity, me.tag);
    poses[index] = Pose(next_pose.x, next_pose.y, next_pose.z, neighbors);
    memories[index] = Memory(reach, next_fear(me), me.memory.since_turn, me.memory.since_alarm);
    store_outcome(index, outcome);
    if OPTIONAL_FEATURES && params.has_lives != 0u {
        let life = Life(me.life.genes, next_energy(me, neighbors, velocity), me.life.lead);
        textureStore(next_lives, texel_of(index), pack_life(life));
    }
    if OPTIONAL_FEATURES && params.has_bands != 0u {
        textureStore(next_bands, texel_of(index), me.band_bits);
    }
}
