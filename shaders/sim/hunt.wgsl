// The predators: one workgroup, a thread for each. A hunter approaches, chases the nearest boid ahead for a
// while, carries straight on, and comes round again. One that chased for ever would lose the flock.

// It enters this many scare radii from the nearest boid, but no more than this many seconds' travel.
const ENTRY_RADII: f32 = 2.5;
const ENTRY_SECONDS: f32 = 2.0;
const FADE_IN_SECONDS: f32 = 0.4;
const LEAVING_SECONDS: f32 = 2.0;
// The cosine of the angle to the middle of the flock at which it has come round.
const LINED_UP: f32 = 0.98;
// The share of its force that it turns with in an attack. A lunge is committed, and so cuts through the flock.
const LUNGE_TURNING: f32 = 0.25;

@group(0) @binding(4) var<storage, read_write> hunt: Hunt;
// As they were before the last step, for drawing between the two.
@group(0) @binding(5) var<storage, read_write> earlier: Hunt;

// A hunter asks only for the nearest.
fn see(index: u32, offset: vec3f, distance: f32) {}
fn avoid(index: u32, offset: vec3f, distance: f32) {}

fn begin(hunter: ptr<function, Hunter>, phase: u32) {
    (*hunter).phase = phase;
    (*hunter).timer = 0.0;
}

// Comes in level, from ahead and to one side.
fn enter(slot: u32, predator: Predator) -> Hunter {
    let course = unit_or(survey.velocity * vec3f(1.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0));
    let side = select(-1.0, 1.0, slot % 2u == 0u);
    let outward = normalize(side * right_of(course) + (2.5 - 0.8 * f32(slot / 2u)) * course);
    let gap = min(ENTRY_RADII * max(predator.scare_radius, predator.length), ENTRY_SECONDS * predator.speed);
    var position = fold(survey.center + outward * (2.5 * length(survey.spread * outward) + gap));
    var heading = -outward;
    let nearest = nearest_to(position, heading, ALL_ROUND);
    if nearest != NOBODY {
        heading = unit_or(offset_to(nearest), heading);
        position = fold(places[nearest].position - gap * heading);
    }
    return Hunter(position, APPROACHING, heading * predator.speed, 0.0, 0.0, 0.0, 0.5, 0.0);
}

// Where it wants to go. Also moves it on to its next phase.
fn aim(hunter: ptr<function, Hunter>, predator: Predator) -> vec3f {
    let heading = unit_or((*hunter).velocity, vec3f(1.0, 0.0, 0.0));
    if (*hunter).phase == ATTACKING && (*hunter).timer >= predator.attack {
        begin(hunter, OVERSHOOTING);
    } else if (*hunter).phase == OVERSHOOTING && (*hunter).timer >= predator.overshoot {
        begin(hunter, COMING_ROUND);
    }
    if (*hunter).phase >= OVERSHOOTING {
        // A falcon climbs away, unless it is already high over the flock, and a shark levels out.
        let climbs = predator.gait.flies != 0u && (*hunter).position.y < survey.center.y + 3.0 * survey.spread.y;
        return unit_or(heading * vec3f(1.0, 0.0, 1.0), right_of(heading)) + select(0.0, 0.35, climbs) * UP;
    }
    let to_middle = fold(survey.center - (*hunter).position);
    if (*hunter).phase == COMING_ROUND {
        // A middle inside its turning circle can never be faced, so it tries for one turn at most.
        let has_circled = (*hunter).timer * predator.max_force > TAU * predator.speed;
        if dot(unit_or(to_middle, heading), heading) < LINED_UP && !has_circled {
            return to_middle;
        }
        begin(hunter, APPROACHING);
    }
    let prey = nearest_to((*hunter).position, heading, AHEAD);
    if prey == NOBODY {
        return to_middle;
    }
    let offset = offset_to(prey);
    let distance = length(offset);
    if (*hunter).phase == APPROACHING && distance < max(predator.scare_radius, predator.length) {
        begin(hunter, ATTACKING);
    }
    // Leads the prey by half the time it would take to get there.
    return offset + motions[prey].velocity * 0.5 * distance / max(predator.speed, 1e-6);
}

// Turns toward a direction as fast as its force allows, at constant speed.
fn turn(velocity: vec3f, toward: vec3f, force: f32, predator: Predator) -> vec3f {
    let heading = unit_or(velocity, vec3f(1.0, 0.0, 0.0));
    let wanted = unit_or(toward, heading);
    var across = wanted - heading * dot(wanted, heading);
    if dot(wanted, heading) < 0.0 {
        // A turn right round is made level, not as a loop.
        let right = right_of(heading);
        across = normalize(across + select(-right, right, dot(across, right) >= 0.0));
    }
    let most = force * params.dt / max(predator.speed, 1e-6);
    // Easing in over a tenth of a second keeps it from twitching as the nearest boid changes.
    return normalize(heading + limit_length(across * min(10.0 * params.dt, 1.0), most)) * predator.speed;
}

fn advance(before: Hunter, predator: Predator) -> Hunter {
    var hunter = before;
    hunter.timer += params.dt;
    let toward = aim(&hunter, predator);
    let force = predator.max_force * select(1.0, LUNGE_TURNING, hunter.phase == ATTACKING);
    hunter.velocity = turn(before.velocity, toward, force, predator);
    hunter.position = fold(before.position + hunter.velocity * params.dt);
    let pose = animate(vec3f(before.bank, before.beat, before.effort), predator.gait, before.velocity, hunter.velocity);
    hunter.bank = pose.x;
    hunter.beat = pose.y;
    hunter.effort = pose.z;
    hunter.presence = min(before.presence + params.dt / FADE_IN_SECONDS, 1.0);
    if hunter.phase == LEAVING {
        hunter.presence = min(before.presence, (LEAVING_SECONDS - hunter.timer) / FADE_IN_SECONDS);
        if hunter.presence <= 0.0 {
            return Hunter();
        }
    }
    return hunter;
}

// Brings a hunter in, or sends it off, as its times say.
fn keep_hours(before: Hunter, slot: u32, step: u32) -> Hunter {
    let predator = params.predators[slot];
    let hunting = step >= predator.start && step < predator.stop;
    var hunter = before;
    if hunting && hunter.phase == AWAY {
        return enter(slot, predator);
    } else if hunting && hunter.phase == LEAVING {
        begin(&hunter, COMING_ROUND);
    } else if !hunting && hunter.phase != AWAY && hunter.phase != LEAVING {
        begin(&hunter, LEAVING);
    }
    return hunter;
}

// After each step of the boids. It reads the state before that step, as they did.
@compute @workgroup_size(MAX_PREDATORS)
fn main(@builtin(local_invocation_index) slot: u32) {
    let step = hunt.step + 1u;
    if slot < params.predator_count {
        let before = hunt.hunters[slot];
        var hunter = before;
        if hunter.phase != AWAY {
            hunter = advance(before, params.predators[slot]);
        }
        hunt.hunters[slot] = keep_hours(hunter, slot, step);
        earlier.hunters[slot] = before;
    }
    storageBarrier();
    if slot == 0u {
        hunt.step = step;
    }
}

// At step 0, for those that are there from the start.
@compute @workgroup_size(MAX_PREDATORS)
fn start(@builtin(local_invocation_index) slot: u32) {
    if slot < params.predator_count {
        var hunter = keep_hours(Hunter(), slot, hunt.step);
        hunter.presence = 1.0;
        hunt.hunters[slot] = hunter;
        earlier.hunters[slot] = hunter;
    }
}
