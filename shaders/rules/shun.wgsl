// A limit on group size. Each boid belongs to a band. It flocks only with its own band, and shuns the others.
//
// A band estimates its size by gossip, with extrema propagation. At the start of a round each member draws eight random
// numbers, and at each step it keeps the highest that any neighbor in its band has. The more members, the higher those
// end up. One more number elects a pivot. A band that is too large splits into the members to the pivot's left and
// those to its right.

//! group = "added"
//! order = 50
//! color = 0xaa4499
//! when = ["species.group_limit"]

import package::common::math::{limit_length, right_of};
import package::common::random::hash;
import package::flock::params::params;
import package::flock::run_state::run_state;
import package::flock::sorted::band_bits_at;
import package::law::boid::{Boid, Neighbor, random_for_step};

// The steps in a round. A number travels from neighbor to neighbor, so this is also how many links it can cross.
const ROUND_STEPS: u32 = 32u;
// The weight of each new estimate in a band's running size.
const TRUST: f32 = 0.4;
// Two bands join if together they are within this share of the limit.
const JOINING_SHARE: f32 = 0.75;

struct Band {
    // The highest known of each of the eight numbers. Each is (4 - log2(an exponential random number)) / 32.
    maxima: mat2x4f,
    // The number that the pivot drew.
    pivot: u32,
    // How far this boid is to the pivot's right, in meters.
    aside: f32,
    // The same in all of a band.
    name: u32,
    size: f32,
}

fn unpack_band(bits: vec4u) -> Band {
    let maxima = mat2x4f(unpack4x8unorm(bits.x), unpack4x8unorm(bits.y));
    let aside = unpack2x16float(bits.z & 0xffffu).x;
    let size = unpack2x16float(bits.w & 0xffffu).x;
    return Band(maxima, bits.z >> 16u, aside, bits.w >> 16u, size);
}

fn pack_band(band: Band) -> vec4u {
    let halves = pack2x16float(clamp(vec2f(band.aside, band.size), vec2f(-65000.0), vec2f(65000.0)));
    let words = vec2u(band.pivot << 16u, band.name << 16u) | vec2u(halves & 0xffffu, halves >> 16u);
    return vec4u(pack4x8unorm(band.maxima[0]), pack4x8unorm(band.maxima[1]), words);
}

struct Sum {
    // As in `Band`, from the neighbors in its own band.
    maxima: mat2x4f,
    pivot: u32,
    aside: f32,
    // The greatest name among the bands that its own could join.
    joinable: u32,
    // The sum of the directions to the boids of the other bands.
    strangers: vec3f,
}

fn can_join(me: Boid, own: Band, other: Band) -> bool {
    return other.size + own.size <= JOINING_SHARE * me.settings.group_limit;
}

fn flocks_with(me: Boid, other: Neighbor) -> bool {
    if me.settings.group_limit <= 0.0 {
        return true;
    }
    let own = unpack_band(me.band_bits);
    let band = unpack_band(band_bits_at(other.index));
    return band.name == own.name || can_join(me, own, band);
}

fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum {
    if me.settings.group_limit <= 0.0 || other.species != me.species {
        return sum;
    }
    let own = unpack_band(me.band_bits);
    let band = unpack_band(band_bits_at(other.index));
    var next = sum;
    if band.name == own.name {
        next.maxima = mat2x4f(max(sum.maxima[0], band.maxima[0]), max(sum.maxima[1], band.maxima[1]));
        if band.pivot > sum.pivot {
            next.pivot = band.pivot;
            next.aside = band.aside - dot(other.offset, right_of(me.heading));
        }
    } else if can_join(me, own, band) {
        next.joinable = max(sum.joinable, band.name);
    } else {
        next.strangers += other.offset / max(other.distance, 1e-18);
    }
    return next;
}

fn draw_numbers(seed: u32) -> vec4f {
    let bits = vec4u(hash(seed), hash(seed + 1u), hash(seed + 2u), hash(seed + 3u));
    let evenly = (vec4f(bits >> vec4u(9u)) + 0.5) / 8388608.0;
    // `log` is too rough near 1, where the numbers that matter are.
    let exponential = select(-log(1.0 - evenly), evenly + 0.5 * evenly * evenly, evenly < vec4f(0.01));
    return saturate((4.0 - log2(exponential)) / 32.0);
}

// Estimates the size, splits the band if it is too large, and draws for the next round.
fn end_round(me: Boid, before: Band) -> Band {
    var band = before;
    if band.pivot > 0u {
        let estimate = 7.0 / dot(exp2(4.0 - 32.0 * band.maxima[0]) + exp2(4.0 - 32.0 * band.maxima[1]), vec4f(1.0));
        band.size = mix(band.size, estimate, select(TRUST, 1.0, band.size == 0.0));
    }
    if band.size > me.settings.group_limit {
        band.name = hash(band.name ^ (band.pivot << 16u) ^ hash(u32(band.aside > 0.0))) >> 16u;
        band.size *= 0.5;
    }
    let seed = random_for_step(me);
    band.maxima = mat2x4f(draw_numbers(seed + 1u), draw_numbers(seed + 5u));
    band.pivot = max(hash(seed + 9u) >> 16u, 1u);
    band.aside = 0.0;
    return band;
}

fn update(me: ptr<function, Boid>, sum: Sum) {
    if (*me).settings.group_limit <= 0.0 {
        return;
    }
    var band = unpack_band((*me).band_bits);
    band.maxima = mat2x4f(max(band.maxima[0], sum.maxima[0]), max(band.maxima[1], sum.maxima[1]));
    if sum.pivot > band.pivot {
        band.pivot = sum.pivot;
        band.aside = sum.aside;
    }
    band.name = max(band.name, sum.joinable);
    if (run_state.step + params.seed) % ROUND_STEPS == 0u {
        band = end_round(*me, band);
    }
    (*me).band_bits = pack_band(band);
}

fn is_on(me: Boid) -> bool {
    return me.settings.group_limit > 0.0;
}

fn steer(me: Boid, sum: Sum) -> vec3f {
    return -me.settings.max_force * limit_length(sum.strangers, 1.0);
}
