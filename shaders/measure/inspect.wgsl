// Takes one boid through the last step's search and rules again, and keeps what they found.

import package::common::math::TAU;
import package::flock::params::{params, sliced_thread_index};
import package::flock::sorted::place_at;
import package::gpu::dispatch::{Thread, WORKGROUP};
import package::law::forces::{Arrows, MAX_ARROWS};
import package::law::perceive::{Perception, avoid_boid, begin_perception, see_neighbor};
import package::law::steer::steer;
import package::measure::inspection::{Inspection, OTHER_LINES};
import package::search::eye::FAR;
import package::search::neighbors::find_neighbors;
import user_rules::steer_user_rules;

var<storage, read_write> inspection: Inspection;
// The neighbors' indices.
var<storage, read_write> neighbors: array<u32>;

alias Visitor = Perception;

fn see(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {
    neighbors[(*visitor).neighborhood.count] = index;
    see_neighbor(visitor, index, offset, distance);
}

fn avoid(visitor: ptr<function, Visitor>, index: u32, offset: vec3f, distance: f32) {
    avoid_boid(visitor, index, offset, distance);
}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = sliced_thread_index(thread);
    if index >= params.count || place_at(index).id != inspection.id {
        return;
    }
    var perception = begin_perception(index);
    let reach = find_neighbors(&perception, index);
    var me = perception.me;
    var arrows = Arrows();
    steer(&me, perception.neighborhood, perception.sums, &arrows);
    steer_user_rules(perception.user, &arrows);
    for (var arrow = 0u; arrow < MAX_ARROWS; arrow++) {
        inspection.forces[arrow].acceleration = arrows[arrow];
    }
    inspection.draw = vec4u(6u * (perception.neighborhood.count + OTHER_LINES), 1u, 0u, 0u);
    inspection.index = index;
    inspection.neighbors = perception.neighborhood.count;
    inspection.reach = select(me.settings.radius, reach, me.settings.nearest > 0u && reach < FAR);
    let cos_square = me.settings.fov_cos_square;
    inspection.half_view = acos(clamp(sign(cos_square) * sqrt(abs(cos_square)), -1.0, 1.0)) / TAU;
    inspection.max_force = me.settings.max_force;
}
