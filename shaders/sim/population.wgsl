// Deaths and births, before a step: mark, (scan), list_holes, settle, close. The newborn take the places of the dead,
// or go at the end, and the last of the living fill what holes are left. So no item is both read and written.

// 1 for each that dies, and after those, for each that is ready to breed. Once scanned, how many came before.
@group(0) @binding(1) var<storage, read_write> ranks: array<u32>;
@group(0) @binding(2) var<storage, read_write> holes: array<u32>;
@group(0) @binding(3) var<storage, read_write> caught: atomic<u32>;
@group(0) @binding(4) var<uniform> hunt: Hunt;
@group(0) @binding(5) var<storage, read_write> next_hunt: Hunt;
@group(0) @binding(6) var<storage, read_write> rewritten: Params;
@group(0) @binding(20) var<storage, read_write> places: array<Place>;
@group(0) @binding(21) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(22) var<storage, read_write> poses: array<Pose>;
@group(0) @binding(23) var<storage, read_write> memories: array<Memory>;
@group(0) @binding(24) var<storage, read_write> lives: array<vec4u>;
@group(0) @binding(25) var<storage, read_write> bands: array<vec4u>;

// At any moment of the step ahead, so that a fast hunter cannot jump over its prey.
fn is_caught(index: u32) -> bool {
    // The hunter is carried by all of the flow, and its prey by only its own share.
    let lag = (1.0 - params.species[motions[index].tag & SPECIES_MASK].carry) * flow_at(places[index].position, hunt.step);
    var is_caught = false;
    for (var slot = 0u; slot < params.predator_count; slot++) {
        let hunter = hunt.hunters[slot];
        let offset = fold(places[index].position - hunter.position);
        let closing = (hunter.velocity + lag - motions[index].velocity) * params.dt;
        let gap = length(offset - closing * saturate(dot(offset, closing) / max(dot(closing, closing), 1e-30)));
        is_caught |= hunter.phase != AWAY && hunter.phase != LEAVING && gap < params.predators[slot].catch_radius;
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

// For those that had no parent.
@compute @workgroup_size(WORKGROUP)
fn endow(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count && lives[index].z == 0u {
        let seed = hash(places[index].id ^ params.seed);
        lives[index] = pack_life(Life(mutated(vec4f(1.0), seed), 0.6 + 0.3 * random_in_cube(seed + 1u).x, lives[index].w));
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
    let room = max(limit, count - deaths) - (count - deaths);
    let births = min(min(ready, room), 0xffffffffu - next_id);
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
    if params.has_bands != 0u {
        bands[slot] = bands[source];
    }
}

@compute @workgroup_size(WORKGROUP)
fn settle(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count || ranks[index + 1u] > ranks[index] {
        return;
    }
    let change = turnover(params.count, params.evolution.limit, hunt.next_id);
    let own = arrayLength(&holes) + index;
    // When there is no room for all, those that breed start at a random one, so that no part of the world is favored.
    let child = (ranks[own] - change.deaths + hash(hunt.step ^ params.seed) % max(change.ready, 1u)) % max(change.ready, 1u);
    if ranks[own + 1u] > ranks[own] && child < change.births {
        let life = unpack_life(lives[index]);
        lives[index].z = bitcast<u32>(0.5 * life.energy);
        let slot = select(params.count + child - change.deaths, holes[child], child < change.deaths);
        copy_boid(index, slot);
        places[slot].id = hunt.next_id + child;
        lives[slot] = pack_life(Life(mutated(life.genes, hash((hunt.next_id + child) ^ params.seed)), 0.5 * life.energy, 0u));
    }
    if index >= change.count {
        copy_boid(index, holes[change.births + index - change.count - (ranks[index] - ranks[change.count])]);
    }
}

@compute @workgroup_size(1)
fn close() {
    let change = turnover(next_hunt.count, rewritten.evolution.limit, next_hunt.next_id);
    let eaten = atomicExchange(&caught, 0u);
    rewritten.count = change.count;
    next_hunt.count = change.count;
    next_hunt.next_id += change.births;
    next_hunt.born += change.births;
    next_hunt.eaten += eaten;
    next_hunt.starved += change.deaths - eaten;
}
