// Deaths and births, before a step. `mark` flags who dies and who is ready to breed, a prefix sum ranks them,
// `list_holes` lists the slots of the dead, `fill_holes` moves boids into those, and `update_counts` does the accounts.
//
// The newborn take the slots of the dead, or else go at the end. The last of the living fill any holes that are left.
// So no thread writes a slot that another reads.

import package::common::random::{hash, random_in_cube};
import package::flock::boid::{SPECIES_MASK, is_resting};
import package::flock::flow::flow_at;
import package::flock::life::{Life, MOST_GENE, pack_life, unpack_life};
import package::flock::newest_mut::{lives, memories, motions, places, poses};
import package::flock::params::{Params, params};
import package::flock::run_state::{AWAY, LEAVING, run_state};
import package::flock::run_state_mut::run_state as writable_run_state;
import package::flock::wrap::wrap;
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};

// Two flags for each slot: first all those for dying, and then all those for being ready to breed. After the prefix
// sum, each holds the number of flags before it.
var<storage, read_write> ranks: array<u32>;
var<storage, read_write> holes: array<u32>;
var<storage, read_write> extra: array<vec4u>;
// How many of the dead were eaten.
var<storage, read_write> caught: atomic<u32>;
var<storage, read_write> writable_params: Params;

// Tests the whole of the coming step, so that a fast predator cannot jump over its prey.
fn is_caught(index: u32) -> bool {
    let carry = params.species[motions[index].tag & SPECIES_MASK].carry * f32(!is_resting(motions[index].velocity));
    let flow = flow_at(places[index].position, run_state.step);
    var is_caught = false;
    for (var slot = 0u; slot < params.predator_count; slot++) {
        let predator = run_state.predators[slot];
        let offset = wrap(places[index].position - predator.position);
        // A predator that does not walk is carried by all of the flow, and its prey by only its own share.
        let lag = (f32(params.predators[slot].legs.length == 0.0) - carry) * flow;
        let closing = (predator.velocity + lag - motions[index].velocity) * params.dt;
        let gap = length(offset - closing * saturate(dot(offset, closing) / max(dot(closing, closing), 1e-30)));
        is_caught |= predator.phase != AWAY && predator.phase != LEAVING && gap < params.predators[slot].catch_radius;
    }
    return is_caught;
}

fn random_genes(seed: u32) -> vec4f {
    return vec4f(random_in_cube(seed), random_in_cube(~seed).x);
}

// As likely to fall as to rise, and by as much. A clamp or a reflection at 0 would raise the mean with no selection.
fn mutated(genes: vec4f, seed: u32) -> vec4f {
    return genes + min(min(genes, MOST_GENE - genes), vec4f(params.evolution.mutation)) * random_genes(seed);
}

// For the boids that have no parent: those that a run starts with, and those that an edit adds.
@compute @workgroup_size(WORKGROUP)
fn assign_genes(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count && lives[index].z == 0u {
        let seed = hash(places[index].id ^ params.seed);
        let energy = 0.6 + 0.3 * random_in_cube(seed + 1u).x;
        lives[index] = pack_life(Life(mutated(vec4f(1.0), seed), energy, lives[index].w));
    }
}

@compute @workgroup_size(WORKGROUP)
fn mark(thread: Thread) {
    let index = thread_index(thread);
    let slots = arrayLength(&places);
    if index >= slots {
        return;
    }
    var dies = false;
    var is_ready = false;
    if index < params.count {
        dies = is_caught(index);
        if dies {
            atomicAdd(&caught, 1u);
        } else if params.evolution.limit > 0u {
            let energy = unpack_life(lives[index]).energy;
            dies = energy < 0.0;
            is_ready = energy >= 1.0;
        }
    }
    ranks[index] = u32(dies);
    ranks[slots + index] = u32(is_ready);
}

struct Turnover {
    deaths: u32,
    ready: u32,
    births: u32,
    count: u32,
}

fn turnover(count: u32, limit: u32, next_id: u32) -> Turnover {
    let deaths = ranks[arrayLength(&holes)];
    let ready = ranks[2u * arrayLength(&holes)] - deaths;
    let vacancies = max(limit, count - deaths) - (count - deaths);
    let births = min(min(ready, vacancies), 0xffffffffu - next_id);
    return Turnover(deaths, ready, births, count - deaths + births);
}

@compute @workgroup_size(WORKGROUP)
fn list_holes(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count && ranks[index + 1u] > ranks[index] {
        holes[ranks[index]] = index;
    }
}

fn copy_boid(source: u32, slot: u32) {
    places[slot] = places[source];
    motions[slot] = motions[source];
    poses[slot] = poses[source];
    memories[slot] = memories[source];
    if params.has_lives != 0u {
        lives[slot] = lives[source];
    }
}

const NOWHERE: u32 = 0xffffffffu;

// The slots that a boid is copied to. Either may be NOWHERE.
struct Copies {
    // The rank of its child among this step's births, and that child's slot.
    child: u32,
    child_slot: u32,
    // Where it moves to, if it is past the new count.
    own_slot: u32,
}

fn copies_of(index: u32) -> Copies {
    var copies = Copies(0u, NOWHERE, NOWHERE);
    if index >= params.count || ranks[index + 1u] > ranks[index] {
        return copies;
    }
    let change = turnover(params.count, params.evolution.limit, run_state.next_id);
    let own = arrayLength(&holes) + index;
    // When not all can breed, the choice starts at a random rank, so that no part of the world is favored.
    let ready = max(change.ready, 1u);
    let child = (ranks[own] - change.deaths + hash(run_state.step ^ params.seed) % ready) % ready;
    if ranks[own + 1u] > ranks[own] && child < change.births {
        copies.child = child;
        copies.child_slot = select(params.count + child - change.deaths, holes[child], child < change.deaths);
    }
    if index >= change.count {
        copies.own_slot = holes[change.births + index - change.count - (ranks[index] - ranks[change.count])];
    }
    return copies;
}

@compute @workgroup_size(WORKGROUP)
fn fill_holes(thread: Thread) {
    let index = thread_index(thread);
    let copies = copies_of(index);
    if copies.child_slot != NOWHERE {
        let life = unpack_life(lives[index]);
        lives[index].z = bitcast<u32>(0.5 * life.energy);
        copy_boid(index, copies.child_slot);
        let id = run_state.next_id + copies.child;
        places[copies.child_slot].id = id;
        lives[copies.child_slot] = pack_life(Life(mutated(life.genes, hash(id ^ params.seed)), 0.5 * life.energy, 0u));
    }
    if copies.own_slot != NOWHERE {
        copy_boid(index, copies.own_slot);
    }
}

// The same for one array of optional state that a child inherits as it is. `fill_holes` can bind no more buffers.
@compute @workgroup_size(WORKGROUP)
fn fill_extra_holes(thread: Thread) {
    let index = thread_index(thread);
    let copies = copies_of(index);
    if copies.child_slot != NOWHERE {
        extra[copies.child_slot] = extra[index];
    }
    if copies.own_slot != NOWHERE {
        extra[copies.own_slot] = extra[index];
    }
}

@compute @workgroup_size(1)
fn update_counts() {
    let change = turnover(writable_run_state.count, writable_params.evolution.limit, writable_run_state.next_id);
    let eaten = atomicExchange(&caught, 0u);
    writable_params.count = change.count;
    writable_run_state.count = change.count;
    writable_run_state.next_id += change.births;
    writable_run_state.born += change.births;
    writable_run_state.eaten += eaten;
    writable_run_state.starved += change.deaths - eaten;
}
