// A limit on group size. Boids belong to bands, flock only with their own, and shy from others. Each learns its band's
// size by hearsay: all draw lots, and pass on the highest that they have heard of, which are the higher the more drew.
// A band that is too large parts, to the left and right of the member that drew one more lot highest.

// Steps from one draw to the next, which is also how many neighbors apart a band's members can hear of each other.
const ROUND_STEPS: u32 = 32u;
// How much of a new estimate is believed.
const TRUST: f32 = 0.4;
// Two bands join if together they are within this share of the limit.
const JOINING_SHARE: f32 = 0.75;

struct Band {
    // Eight lots: each is (4 - log2(an exponential random number)) / 32.
    lots: mat2x4f,
    // The pivot's lot, and how far this boid is to its right.
    pivot: u32,
    aside: f32,
    name: u32,
    size: f32,
}

fn unpack_band(bits: vec4u) -> Band {
    let lots = mat2x4f(unpack4x8unorm(bits.x), unpack4x8unorm(bits.y));
    return Band(lots, bits.z >> 16u, unpack2x16float(bits.z & 0xffffu).x, bits.w >> 16u, unpack2x16float(bits.w & 0xffffu).x);
}

fn pack_band(band: Band) -> vec4u {
    let halves = pack2x16float(clamp(vec2f(band.aside, band.size), vec2f(-65000.0), vec2f(65000.0)));
    let words = vec2u(band.pivot << 16u, band.name << 16u) | vec2u(halves & 0xffffu, halves >> 16u);
    return vec4u(pack4x8unorm(band.lots[0]), pack4x8unorm(band.lots[1]), words);
}

// Takes in what a neighbor of its species knows, and returns whether they flock together.
fn hears_from(other: Band, offset: vec3f, distance: f32) -> bool {
    if other.name == me.band.name {
        me.band.lots = mat2x4f(max(me.band.lots[0], other.lots[0]), max(me.band.lots[1], other.lots[1]));
        if other.pivot > me.band.pivot {
            me.band.pivot = other.pivot;
            me.band.aside = other.aside - dot(offset, right_of(me.heading));
        }
        return true;
    }
    if other.size + me.band.size <= JOINING_SHARE * kind.group_limit {
        seen.band = max(seen.band, other.name);
        return true;
    }
    seen.strangers += offset / max(distance, 1e-18);
    return false;
}

fn draw_lots(seed: u32) -> vec4f {
    let even = (vec4f(vec4u(hash(seed), hash(seed + 1u), hash(seed + 2u), hash(seed + 3u)) >> vec4u(9u)) + 0.5) / 8388608.0;
    // `log` is too rough near 1, where the lots that matter are.
    let exponential = select(-log(1.0 - even), even + 0.5 * even * even, even < vec4f(0.01));
    return saturate((4.0 - log2(exponential)) / 32.0);
}

fn end_round() {
    if me.band.pivot > 0u {
        let estimate = 7.0 / dot(exp2(4.0 - 32.0 * me.band.lots[0]) + exp2(4.0 - 32.0 * me.band.lots[1]), vec4f(1.0));
        me.band.size = mix(me.band.size, estimate, select(TRUST, 1.0, me.band.size == 0.0));
    }
    if me.band.size > kind.group_limit {
        me.band.name = hash(me.band.name ^ (me.band.pivot << 16u) ^ hash(u32(me.band.aside > 0.0))) >> 16u;
        me.band.size *= 0.5;
    }
    let seed = own_lot();
    me.band.lots = mat2x4f(draw_lots(seed + 1u), draw_lots(seed + 5u));
    me.band.pivot = max(hash(seed + 9u) >> 16u, 1u);
    me.band.aside = 0.0;
}

fn shun() -> vec3f {
    me.band.name = max(me.band.name, seen.band);
    if (hunt.step + params.seed) % ROUND_STEPS == 0u {
        end_round();
    }
    return -kind.max_force * limit_length(seen.strangers, 1.0);
}
