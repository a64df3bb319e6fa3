// The predators: one workgroup, a thread for each. A hunter approaches, chases the nearest boid ahead for a
// while, carries straight on, shadows the flock, and comes round again. One that chased for ever would lose it.

// It enters this many scare radii from the nearest boid, but no more than this many seconds' travel.
const ENTRY_RADII: f32 = 2.5;
const ENTRY_SECONDS: f32 = 2.0;
const FADE_IN_SECONDS: f32 = 0.4;
const LEAVING_SECONDS: f32 = 2.0;
// The cosine of the angle to the middle of the flock at which it has come round.
const LINED_UP: f32 = 0.98;
// The share of its force that it turns with in an attack. A lunge is committed, and so cuts through the flock.
const LUNGE_TURNING: f32 = 0.25;
// It is through the flock when the nearest boid ahead is this many times as far as at first contact.
const THROUGH: f32 = 1.2;
// The share of its force that it changes speed with.
const THRUST: f32 = 0.5;
// It shadows the flock from this many scare radii outside it.
const SHADOW_RADII: f32 = 1.6;
// It looks this many seconds ahead for obstacles, and dodges them with this many times its force.
const FORESIGHT: f32 = 1.0;
const DODGING: f32 = 2.5;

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

// Comes in from ahead and to one side, at the slope of its dive.
fn enter(slot: u32, predator: Predator) -> Hunter {
    let course = unit_or(level_part(survey.velocity), vec3f(1.0, 0.0, 0.0));
    let side = select(-1.0, 1.0, slot % 2u == 0u);
    let level = normalize(side * right_of(course) + (2.5 - 0.8 * f32(slot / 2u)) * course);
    let outward = level * predator.dive.x + UP * predator.dive.y;
    let gap = min(ENTRY_RADII * max(predator.scare_radius, predator.length), ENTRY_SECONDS * predator.speed);
    var position = fold(survey.center + outward * (2.5 * length(survey.spread * outward) + gap));
    var heading = -outward;
    let nearest = nearest_to(position, heading, ALL_ROUND);
    if nearest != NOBODY {
        heading = unit_or(offset_to(nearest), heading);
        position = fold(place_at(nearest).position - gap * heading);
    }
    return Hunter(in_world(outside_obstacles(position, slot)), APPROACHING, in_world(heading * predator.speed), 0.0, 0.0, 0.0, 0.5, 0.0);
}

// Straight on. A falcon climbs away, unless it is already high over the flock, and a shark levels out.
fn onward(hunter: Hunter, heading: vec3f, predator: Predator) -> vec3f {
    let climbs = !FLAT && predator.gait.flies != 0u && fold(hunter.position - survey.center).y < 3.0 * survey.spread.y;
    return unit_or(level_part(heading), right_of(heading)) + select(0.0, 0.6, climbs) * UP;
}

// The velocity that would bring it, in a second, to its place outside the flock on the side where it is.
fn to_station(to_middle: vec3f, heading: vec3f, predator: Predator) -> vec3f {
    let level = unit_or(level_part(-to_middle), right_of(heading));
    let outward = level * predator.dive.x + UP * predator.dive.y;
    let reach = 2.0 * length(survey.spread * outward) + SHADOW_RADII * predator.scare_radius;
    // Leaning to its own heading, it circles rather than dithers when it is faster than the flock.
    return to_middle + outward * reach + survey.velocity + 0.5 * predator.scare_radius * heading;
}

// The velocity that it wants. Also moves it on to its next phase.
fn aim(hunter: ptr<function, Hunter>, predator: Predator) -> vec3f {
    let heading = unit_or((*hunter).velocity, vec3f(1.0, 0.0, 0.0));
    let to_middle = fold(survey.center - (*hunter).position);
    if (*hunter).phase == OVERSHOOTING && (*hunter).timer >= predator.overshoot {
        begin(hunter, SHADOWING);
    }
    if (*hunter).phase == SHADOWING {
        if (*hunter).timer < predator.shadow {
            // It hurries only to catch up with a flock that is about as fast as it cruises.
            let most = clamp(2.0 * length(survey.velocity), predator.cruise_speed, predator.speed);
            let wanted = to_station(to_middle, heading, predator);
            return unit_or(wanted, heading) * clamp(length(wanted), predator.cruise_speed, most);
        }
        begin(hunter, COMING_ROUND);
    }
    if (*hunter).phase == COMING_ROUND {
        // A middle inside its turning circle can never be faced, so it tries for one turn at most.
        let has_circled = (*hunter).timer * predator.max_force > TAU * predator.cruise_speed;
        if dot(unit_or(to_middle, heading), heading) < LINED_UP && !has_circled {
            return unit_or(to_middle, heading) * predator.cruise_speed;
        }
        begin(hunter, APPROACHING);
    }
    if (*hunter).phase == APPROACHING || (*hunter).phase == ATTACKING {
        let toward = chase(hunter, heading, to_middle, predator);
        if (*hunter).phase != OVERSHOOTING {
            return unit_or(toward, heading) * predator.speed;
        }
    }
    let speed = select(predator.cruise_speed, predator.speed, (*hunter).phase == LEAVING);
    return normalize(onward(*hunter, heading, predator)) * speed;
}

// The way to the nearest boid ahead. An attack runs from first contact until it is through, or its time is up.
fn chase(hunter: ptr<function, Hunter>, heading: vec3f, to_middle: vec3f, predator: Predator) -> vec3f {
    var toward = to_middle;
    var distance = FAR;
    let prey = nearest_to((*hunter).position, heading, AHEAD);
    if prey != NOBODY {
        distance = length(offset_to(prey));
        // Leads the prey by half the time it would take to get there.
        toward = offset_to(prey) + motion_at(prey).velocity * 0.5 * distance / max(predator.speed, 1e-6);
    }
    let contact = max(predator.scare_radius, predator.length);
    if (*hunter).phase == APPROACHING && distance < contact {
        begin(hunter, ATTACKING);
    } else if (*hunter).phase == ATTACKING && (distance > THROUGH * contact || (*hunter).timer >= predator.attack) {
        begin(hunter, OVERSHOOTING);
    }
    return toward;
}

// Turns toward a velocity, and takes up its speed, as fast as its force allows.
fn turn(velocity: vec3f, toward: vec3f, force: f32, predator: Predator) -> vec3f {
    let heading = unit_or(velocity, unit_or(toward, vec3f(1.0, 0.0, 0.0)));
    let wanted = unit_or(toward, heading);
    var across = wanted - heading * dot(wanted, heading);
    if dot(wanted, heading) < 0.0 {
        // A turn right round is made level, not as a loop.
        let right = right_of(heading);
        across = normalize(across + select(-right, right, dot(across, right) >= 0.0));
    }
    let thrust = THRUST * predator.max_force * params.dt;
    let speed = min(length(velocity) + clamp(length(toward) - length(velocity), -thrust, thrust), predator.speed);
    let most = force * params.dt / max(speed, 1e-6);
    // Easing in over a tenth of a second keeps it from twitching as the nearest boid changes.
    return normalize(heading + limit_length(across * min(10.0 * params.dt, 1.0), most)) * speed;
}

// With more force than it has for the chase, which would otherwise hold it on course for prey behind an obstacle.
fn round_obstacles(position: vec3f, velocity: vec3f, predator: Predator) -> vec3f {
    if params.obstacle_count == 0u {
        return velocity;
    }
    let force = DODGING * predator.max_force;
    let push = limit_length(swerve(position, velocity, Caution(0.5 * predator.length, FORESIGHT, force, 0.0)), force);
    return unit_or(velocity + push * params.dt, vec3f()) * length(velocity);
}

fn advance(before: Hunter, predator: Predator, slot: u32, bout: f32) -> Hunter {
    var hunter = before;
    hunter.timer += params.dt;
    let toward = aim(&hunter, predator);
    let force = predator.max_force * select(1.0, LUNGE_TURNING, hunter.phase == ATTACKING);
    let velocity = round_obstacles(before.position, turn(before.velocity, toward, force, predator), predator);
    let arrival = drift(before.position, in_world(velocity), 1.0, hunt.step, slot);
    hunter.position = arrival.position;
    hunter.velocity = arrival.velocity;
    var pose = vec3f(before.bank, before.beat, before.effort);
    pose = animate(pose, predator.gait, bout, before.velocity, hunter.velocity);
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
            let predator = params.predators[slot];
            hunter = advance(before, predator, slot, bout_phase(predator.gait, slot, step));
        }
        hunt.hunters[slot] = keep_hours(hunter, slot, step);
        earlier.hunters[slot] = before;
    }
    storageBarrier();
    if slot == 0u {
        earlier.step = step - 1u;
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
