// Fixed-point sums, which are the same in any order. So a flock read from a file measures just as it did in its run.

import package::gpu::dispatch::WORKGROUP;

// Four signed numbers of 96 bits, in units of 2^-40.
struct Total {
    low: vec4u,
    middle: vec4u,
    high: vec4u,
}

const HIGH_UNIT: f32 = 16777216.0;
const LIMB: f32 = 4294967296.0;

var<workgroup> lane_totals: array<Total, WORKGROUP>;

fn plus(a: Total, b: Total) -> Total {
    let low = a.low + b.low;
    let uncarried = a.middle + b.middle;
    let middle = uncarried + vec4u(low < a.low);
    return Total(low, middle, a.high + b.high + vec4u((uncarried < a.middle) | (middle < uncarried)));
}

fn negated_where(total: Total, is_negated: vec4<bool>) -> Total {
    let flip = select(vec4u(), ~vec4u(), is_negated);
    let inverted = Total(total.low ^ flip, total.middle ^ flip, total.high ^ flip);
    return plus(inverted, Total(flip & vec4u(1u), vec4u(), vec4u()));
}

// Each operation is exact, but for dropping what is under the unit.
fn total_of(numbers: vec4f) -> Total {
    let size = min(abs(numbers), vec4f(1e12));
    let high = floor(size * (1.0 / HIGH_UNIT));
    let rest = (size - high * HIGH_UNIT) * (LIMB / HIGH_UNIT);
    return negated_where(Total(vec4u((rest - floor(rest)) * LIMB), vec4u(rest), vec4u(high)), numbers < vec4f());
}

fn value_of(total: Total) -> vec4f {
    let is_negative = total.high >= vec4u(0x80000000u);
    let size = negated_where(total, is_negative);
    let value = HIGH_UNIT * (vec4f(size.high) + (vec4f(size.middle) + vec4f(size.low) * (1.0 / LIMB)) * (1.0 / LIMB));
    return select(value, -value, is_negative);
}

// The sum over the whole workgroup. Only its first lane gets it.
fn workgroup_sum(own: Total, lane: u32) -> Total {
    workgroupBarrier();
    lane_totals[lane] = own;
    workgroupBarrier();
    var total = own;
    if lane == 0u {
        for (var other = 1u; other < WORKGROUP; other++) {
            total = plus(total, lane_totals[other]);
        }
    }
    return total;
}
