// Leaders. A boid at the edge breaks away on a course of its own. Its flockmates follow, and theirs a little less.

//! group = "added"
//! order = 40
//! color = 0xbddf26
//! when = ["species.leadership"]

import package::common::math::{level_part, right_of, sin_turns, unit_or};
import package::common::random::hash;
import package::flock::life::{LEADING, PULL_SHIFT, pull_of};
import package::flock::sorted::life_at;
import package::law::boid::{Boid, Neighbor, Neighborhood, lopsidedness, random_for_step};
import package::law::course::{bounded_course, need_to_turn};

// `Life.lead`, from the top: 8 bits of pull, 7 of course, and 17 of the steps that it has led for.
// Followers copy the first two, and among several the greatest is the one to follow.
const LEAD_BITS: u32 = 0xfffe0000u;
const PULL_LOST_PER_HOP: u32 = 12u;
// The lopsidedness of a likely leader. The chance falls steeply below it, since even inside the flock there is some.
const FAR_OUT: f32 = 0.6;
// How far a leader's course leans outward, against its heading.
const BREAKING_AWAY: f32 = 2.0;

struct Settings {
    lead_dash: f32,
}

struct Sum {
    // The greatest of its flockmates' lead bits.
    lead: u32,
}

// A leader dashes ahead and ignores its flockmates. Then it slows by as much, and so falls back into the flock.
fn prepare(me: ptr<function, Boid>, settings: Settings) {
    let own = &(*me).settings;
    if (*own).leadership <= 0.0 {
        return;
    }
    let lead = life_at((*me).index).lead;
    (*me).life.lead = lead;
    if pull_of(lead) == LEADING {
        let progress = f32(lead & ~LEAD_BITS) / f32((*own).lead_steps);
        (*own).cruise_speed *= 1.0 + settings.lead_dash * sin_turns(0.25 + 0.5 * progress);
        (*own).cruise = max((*own).cruise, (*own).max_force / max((*own).cruise_speed, 1e-6) * 4.0);
        (*own).alignment *= progress * progress;
        (*own).cohesion *= progress * progress;
    }
}

fn see(me: Boid, other: Neighbor, sum: Sum) -> Sum {
    if me.settings.leadership <= 0.0 || !other.is_flockmate {
        return sum;
    }
    return Sum(max(sum.lead, life_at(other.index).lead & LEAD_BITS));
}

// The nearer a boid is to the flock's edge, and to its front, the likelier it is to become a leader.
fn breaks_away(me: Boid, neighborhood: Neighborhood) -> bool {
    let outward = -level_part(lopsidedness(neighborhood));
    let forward = 0.5 + 0.5 * dot(unit_or(outward, vec3f()), me.heading);
    let likelihood = pow(max(length(outward), 1e-3) / FAR_OUT, 8.0) * forward * forward;
    return f32(hash(random_for_step(me))) < 4.0 * likelihood * f32(me.settings.lead_chance);
}

fn next_lead(me: Boid, neighborhood: Neighborhood, sum: Sum) -> u32 {
    let lead = me.life.lead;
    if pull_of(lead) == LEADING {
        return select(0u, lead + 1u, (lead & ~LEAD_BITS) < me.settings.lead_steps);
    }
    if pull_of(sum.lead) > PULL_LOST_PER_HOP {
        return sum.lead - (PULL_LOST_PER_HOP << PULL_SHIFT);
    }
    if breaks_away(me, neighborhood) {
        let course = bounded_course(me, me.heading - BREAKING_AWAY * lopsidedness(neighborhood));
        return (LEADING << PULL_SHIFT) | (course << 17u);
    }
    return 0u;
}

fn update(me: ptr<function, Boid>, neighborhood: Neighborhood, sum: Sum) {
    if (*me).settings.leadership > 0.0 {
        (*me).life.lead = next_lead(*me, neighborhood, sum);
    }
}

fn is_on(me: Boid) -> bool {
    return me.settings.leadership > 0.0;
}

fn steer(me: Boid) -> vec3f {
    let pull = f32(pull_of(me.life.lead)) / f32(LEADING);
    return me.settings.leadership * pull * need_to_turn(me, extractBits(me.life.lead, 17u, 7u)) * right_of(me.heading);
}
