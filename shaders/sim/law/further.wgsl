// The rules that a scene must ask for. They are compiled in only when it uses any.

@group(0) @binding(14) var sorted_lives: texture_2d<u32>;
@group(0) @binding(15) var sorted_bands: texture_2d<u32>;

fn life_at(index: u32) -> Life {
    return unpack_life(textureLoad(sorted_lives, texel_of(index), 0));
}

fn band_at(index: u32) -> Band {
    return unpack_band(textureLoad(sorted_bands, texel_of(index), 0));
}

// Before the search.
fn recall_extras(index: u32) {
    if params.has_lives != 0u {
        me.life = life_at(index);
    }
    if params.has_bands != 0u {
        me.band = band_at(index);
    }
    if params.evolution.limit > 0u {
        kind.separation *= me.life.genes.x;
        kind.alignment *= me.life.genes.y;
        kind.cohesion *= me.life.genes.z;
        kind.flee *= me.life.genes.w;
        kind.regroup *= me.life.genes.w;
    }
    if is_leader() {
        act_as_leader();
    }
}

// For each neighbor of its species. Returns whether they flock together.
fn see_extras(index: u32, offset: vec3f, distance: f32) -> bool {
    if kind.group_limit > 0.0 && !hears_from(band_at(index), offset, distance) {
        return false;
    }
    if kind.leadership > 0.0 {
        seen.lead = max(seen.lead, life_at(index).lead & LEAD_BITS);
    }
    return true;
}

// Added after the limit on the ordinary rules.
fn further_rules() -> vec3f {
    var acceleration = noted(GOAL, goal()) + noted(SMELL, smell());
    if kind.flow != 0.0 {
        acceleration += noted(FLOW, follow_flow());
    }
    if kind.leadership > 0.0 {
        acceleration += noted(LEAD, lead());
    } else {
        me.life.lead = 0u;
    }
    if kind.group_limit > 0.0 {
        acceleration += noted(SHUN, shun());
    }
    return acceleration;
}

// Food is shared with its neighbors, and speed costs as its square.
fn next_energy(velocity: vec3f) -> f32 {
    let evolution = params.evolution;
    let cruise_speed = max(params.species[me.species].cruise_speed, 1e-6);
    let eaten = evolution.food / (1.0 + evolution.sharing * f32(seen.neighbors));
    let spent = evolution.cost * dot(velocity, velocity) / (cruise_speed * cruise_speed);
    return select(me.life.energy, clamp(me.life.energy + (eaten - spent) * params.dt, -1.0, 1.0), evolution.limit > 0u);
}
