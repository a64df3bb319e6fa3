// Leaders. A boid at the edge breaks away on a course of its own. Its neighbors follow, and theirs a little less.

// `Life.lead`, from the top: 8 bits of pull, 7 of course, and 17 of the steps that it has led for.
const LEAD_BITS: u32 = 0xfffe0000u;
const PULL_LOST_PER_HOP: u32 = 12u;
// The lopsidedness of a likely leader. The chance falls steeply below it, since even inside the flock there is some.
const FAR_OUT: f32 = 0.6;
// How far a leader's course leans outward, against its heading.
const BREAKING_AWAY: f32 = 2.0;

fn is_leader() -> bool {
    return kind.leadership > 0.0 && pull_of(me.life.lead) == LEADING;
}

// It dashes ahead heeding nobody, then slows by as much, and so falls back into the flock.
fn act_as_leader() {
    let progress = f32(me.life.lead & ~LEAD_BITS) / f32(kind.lead_steps);
    kind.cruise_speed *= 1.0 + kind.lead_dash * wave(0.25 + 0.5 * progress);
    kind.cruise = max(kind.cruise, kind.max_force / max(kind.cruise_speed, 1e-6) * 4.0);
    kind.alignment *= progress * progress;
    kind.cohesion *= progress * progress;
}

// The further out and the further forward, the likelier.
fn breaks_away() -> bool {
    let outward = -level_part(lopsidedness());
    let forward = 0.5 + 0.5 * dot(unit_or(outward, vec3f()), me.heading);
    let likelihood = pow(max(length(outward), 1e-3) / FAR_OUT, 8.0) * forward * forward;
    return f32(hash(own_lot())) < 4.0 * likelihood * f32(kind.lead_chance);
}

fn lead() -> vec3f {
    if is_leader() {
        me.life.lead = select(0u, me.life.lead + 1u, (me.life.lead & ~LEAD_BITS) < kind.lead_steps);
    } else if pull_of(seen.lead) > PULL_LOST_PER_HOP {
        me.life.lead = seen.lead - (PULL_LOST_PER_HOP << PULL_SHIFT);
    } else if breaks_away() {
        let course = bounded_course(me.heading - BREAKING_AWAY * lopsidedness());
        me.life.lead = (LEADING << PULL_SHIFT) | (course << 17u);
    } else {
        me.life.lead = 0u;
    }
    let pull = f32(pull_of(me.life.lead)) / f32(LEADING);
    return kind.leadership * pull * need_to_turn(extractBits(me.life.lead, 17u, 7u)) * right_of(me.heading);
}
