// Lets boids out of their sources, before a step. `release` adds them after the last boid, and `update_counts` then does
// the accounts.

import package::common::math::{flatten_if_2d, unit_or};
import package::common::random::{hash, random_direction, random_in_cube};
import package::flock::boid::{LONG_AGO, MAX_SPECIES, Memory, Motion, Place, Pose};
import package::flock::newest_mut::{memories, motions, places, poses};
import package::flock::params::{Params, Source, params};
import package::flock::run_state::run_state;
import package::flock::run_state_mut::run_state as writable_run_state;
import package::flock::travel::in_the_open;
import package::flock::wrap::wrap;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

// How far each heading strays from its source's, in radians along each axis.
const HEADING_SPREAD: f32 = 0.15;

// For each species, how many have yet to come out.
var<storage, read_write> waiting: array<u32>;
var<storage, read_write> extra: array<vec4u>;
var<storage, read_write> writable_params: Params;

// How many come out at a step, if there are that many and there is room. The first comes at step 0.
fn due_at(source: Source, step: u32) -> u32 {
    return source.whole + u32(step * source.fraction < source.fraction);
}

// Births can have taken the slots, and then the rest wait for deaths.
fn room_for(count: u32, next_id: u32) -> u32 {
    return min(arrayLength(&places) - count, 0xffffffffu - next_id);
}

fn add_boid(index: u32, id: u32, species: u32) {
    let source = params.sources[species];
    let center = source.center;
    let direction = source.direction;
    let seed = hash(id ^ params.seed);
    let chances = 0.5 + 0.5 * random_in_cube(seed);
    let heading = unit_or(flatten_if_2d(direction + HEADING_SPREAD * random_in_cube(seed + 1u)), random_direction(seed));
    let offset = source.radius * pow(chances.x + 1e-6, 1.0 / 3.0) * random_direction(seed + 2u);
    let position = in_the_open(wrap(center + offset), params.species[species].legs, seed);
    places[index] = Place(position, id);
    motions[index] = Motion(params.species[species].cruise_speed * heading, species);
    poses[index] = Pose(0.0, 0.999 * chances.y, 0.5, 0u);
    // One that lands counts its time in the air from now.
    memories[index] = Memory(0.0, 0.0, LONG_AGO, select(LONG_AGO, 0u, params.species[species].land > 0.0));
}

@compute @workgroup_size(WORKGROUP)
fn release(thread: Thread) {
    let rank = thread_index(thread);
    if rank >= room_for(params.count, run_state.next_id) {
        return;
    }
    var species = 0u;
    for (var earlier = 0u; species < MAX_SPECIES; species++) {
        earlier += min(due_at(params.sources[species], run_state.step), waiting[species]);
        if rank < earlier {
            break;
        }
    }
    if species < MAX_SPECIES {
        add_boid(params.count + rank, run_state.next_id + rank, species);
    }
}

// Clears one array of optional state past the last boid, where the dead may have left theirs.
@compute @workgroup_size(WORKGROUP)
fn clear_extra(thread: Thread) {
    let index = params.count + thread_index(thread);
    if index < arrayLength(&extra) {
        extra[index] = vec4u();
    }
}

@compute @workgroup_size(1)
fn update_counts() {
    let room = room_for(writable_run_state.count, writable_run_state.next_id);
    var added = 0u;
    for (var species = 0u; species < MAX_SPECIES; species++) {
        let due = due_at(writable_params.sources[species], writable_run_state.step);
        let released = min(min(due, waiting[species]), room - added);
        waiting[species] -= released;
        added += released;
    }
    writable_run_state.count += added;
    writable_run_state.next_id += added;
    writable_params.count = writable_run_state.count;
}
