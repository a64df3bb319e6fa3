// Moves the predators, with one thread for each. A predator approaches, chases the nearest boid ahead for a while,
// carries straight on, shadows the flock, and comes round again. One that never broke off would follow a single boid
// away from the flock.

import package::common::math::{FLAT, TAU, Y_AXIS, flatten_if_2d, level_part, limit_length, right_of, unit_or};
import package::flock::boid::MAX_PREDATORS;
import package::flock::bounds::bounds;
import package::flock::params::{PredatorSettings, params};
import package::flock::run_state::{
    APPROACHING, ATTACKING, AWAY, COMING_ROUND, LEAVING, OVERSHOOTING, Predator, SHADOWING,
};
import package::flock::run_state_mut::{previous_run_state, run_state};
import package::flock::sorted::{motion_at, place_at};
import package::flock::travel::{Arrival, has_surfaces, in_the_open, travel_with_flow};
import package::flock::walk::{lean_at, pace_on, walk, walks};
import package::flock::wrap::wrap;
import package::law::gait::{GRAVITY, animate, bout_phase};
import package::law::swerve::{Caution, swerve};
import package::search::eye::{AHEAD, ALL_ROUND, FAR, NOBODY, offset_to};
import package::search::walk_tree::nearest_to;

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
// While it is still below a flock that it means to dive on, only this share of the time counts as shadowing.
const CLIMBING_SHARE: f32 = 0.25;
// It looks this many seconds ahead for obstacles, and dodges them with this many times its force.
const FORESIGHT: f32 = 1.0;
const DODGING: f32 = 2.5;

// On its way to a cued attack, it corrects its course over at least this many seconds, or it would twitch at the end.
const SHORTEST_CORRECTION: f32 = 0.3;

fn begin(predator: ptr<function, Predator>, phase: u32) {
    (*predator).phase = phase;
    (*predator).timer = 0.0;
}

fn arrived_at(position: vec3f, velocity: vec3f, slot: u32, settings: PredatorSettings) -> Predator {
    var predator = Predator();
    predator.position = in_the_open(position, settings.legs, slot);
    predator.phase = APPROACHING;
    predator.velocity = flatten_if_2d(velocity);
    predator.effort = 0.5;
    return predator;
}

// Where its cued attack is to hit, which is `seconds` from now.
fn place_of_strike(settings: PredatorSettings, seconds: f32) -> vec3f {
    let aim = settings.aim;
    // A flock keeps to its course for only so long.
    return select(bounds.center + bounds.velocity * min(seconds, ENTRY_SECONDS), aim, settings.has_aim != 0u);
}

// Comes in on its line to a cued attack, or else from ahead and to one side, at the slope of its dive.
fn enter(slot: u32, settings: PredatorSettings, step: u32) -> Predator {
    if step < settings.strike {
        let seconds = f32(settings.strike - step) * params.dt;
        let approach = settings.approach;
        return arrived_at(wrap(place_of_strike(settings, seconds) - approach * seconds), approach, slot, settings);
    }
    let course = unit_or(level_part(bounds.velocity), vec3f(1.0, 0.0, 0.0));
    let side = select(-1.0, 1.0, slot % 2u == 0u);
    let level = normalize(side * right_of(course) + (2.5 - 0.8 * f32(slot / 2u)) * course);
    let outward = level * settings.dive.x + Y_AXIS * settings.dive.y;
    let gap = min(ENTRY_RADII * max(settings.scare_radius, settings.length), ENTRY_SECONDS * settings.speed);
    var position = wrap(bounds.center + outward * (2.5 * length(bounds.spread * outward) + gap));
    var heading = -outward;
    let nearest = nearest_to(position, heading, ALL_ROUND);
    if nearest != NOBODY {
        heading = unit_or(offset_to(nearest), heading);
        position = wrap(place_at(nearest).position - gap * heading);
    }
    if walks(settings.legs) {
        heading = unit_or(level_part(heading), -level);
    }
    return arrived_at(position, heading * settings.speed, slot, settings);
}

// Straight on. A falcon climbs away, unless it is already high over the flock, and a shark levels out.
fn onward(predator: Predator, heading: vec3f, settings: PredatorSettings) -> vec3f {
    let is_low = wrap(predator.position - bounds.center).y < 3.0 * bounds.spread.y;
    let climbs = !FLAT && settings.gait.flies != 0u && is_low;
    return unit_or(level_part(heading), right_of(heading)) + select(0.0, 0.6, climbs) * Y_AXIS;
}

// How fast it can gain speed, at a slope with this sine. Gravity helps a falcon in a dive.
fn thrust(settings: PredatorSettings, descent: f32) -> f32 {
    return THRUST * settings.max_force + select(f32(settings.gait.flies), 0.0, FLAT) * GRAVITY * max(descent, 0.0);
}

// How far from the flock it waits. A falcon also needs the height to reach its speed.
fn waiting_distance(settings: PredatorSettings) -> f32 {
    let gain = settings.speed * settings.speed - settings.cruise_speed * settings.cruise_speed;
    let run_up = f32(settings.gait.flies) * gain / max(2.0 * thrust(settings, settings.dive.y), 1e-6);
    return max(SHADOW_RADII * settings.scare_radius, min(run_up, ENTRY_SECONDS * settings.speed));
}

// The velocity that would bring it, in a second, to its place outside the flock on the side where it is.
fn to_station(to_middle: vec3f, heading: vec3f, settings: PredatorSettings) -> vec3f {
    let level = unit_or(level_part(-to_middle), right_of(heading));
    let outward = level * settings.dive.x + Y_AXIS * settings.dive.y;
    let reach = 2.0 * length(bounds.spread * outward) + waiting_distance(settings);
    // Leaning to its own heading, it circles rather than dithers when it is faster than the flock.
    return to_middle + outward * reach + bounds.velocity + 0.5 * settings.scare_radius * heading;
}

// The velocity that it wants. Also moves it on to its next phase.
fn aim(predator: ptr<function, Predator>, settings: PredatorSettings) -> vec3f {
    if settings.is_steered != 0u && (*predator).phase != LEAVING {
        begin(predator, APPROACHING);
        let course = settings.course;
        return course;
    }
    let heading = unit_or((*predator).velocity, vec3f(1.0, 0.0, 0.0));
    if run_state.step < settings.strike && (*predator).phase != LEAVING {
        begin(predator, select(APPROACHING, ATTACKING, run_state.step + 1u == settings.strike));
        let seconds = f32(settings.strike - run_state.step) * params.dt;
        let velocity = (*predator).velocity;
        let miss = wrap(place_of_strike(settings, seconds) - (*predator).position) - velocity * seconds;
        return velocity + miss / max(seconds, SHORTEST_CORRECTION);
    }
    let to_middle = wrap(bounds.center - (*predator).position);
    if (*predator).phase == OVERSHOOTING && (*predator).timer >= settings.overshoot_seconds {
        begin(predator, SHADOWING);
    }
    if (*predator).phase == SHADOWING {
        if settings.dive.y > 0.0 && to_middle.y > 0.0 {
            (*predator).timer -= (1.0 - CLIMBING_SHARE) * params.dt;
        }
        if (*predator).timer < settings.shadow_seconds {
            // It hurries only to catch up with a flock that is about as fast as it cruises.
            let most = clamp(2.0 * length(bounds.velocity), settings.cruise_speed, settings.speed);
            let wanted = to_station(to_middle, heading, settings);
            return unit_or(wanted, heading) * clamp(length(wanted), settings.cruise_speed, most);
        }
        begin(predator, COMING_ROUND);
    }
    if (*predator).phase == COMING_ROUND {
        // If the flock's center is inside its turning circle it can never face it, so it tries for one full circle at
        // most.
        let has_circled = (*predator).timer * settings.max_force > TAU * settings.cruise_speed;
        if dot(unit_or(to_middle, heading), heading) < LINED_UP && !has_circled {
            return unit_or(to_middle, heading) * settings.cruise_speed;
        }
        begin(predator, APPROACHING);
    }
    if (*predator).phase == APPROACHING || (*predator).phase == ATTACKING {
        let toward = chase(predator, heading, to_middle, settings);
        if (*predator).phase != OVERSHOOTING {
            return unit_or(toward, heading) * settings.speed;
        }
    }
    let speed = select(settings.cruise_speed, settings.speed, (*predator).phase == LEAVING);
    return normalize(onward(*predator, heading, settings)) * speed;
}

// The way to the nearest boid ahead. An attack runs from first contact until it is through, or its time is up.
fn chase(predator: ptr<function, Predator>, heading: vec3f, to_middle: vec3f, settings: PredatorSettings) -> vec3f {
    var toward = to_middle;
    var distance = FAR;
    let prey = nearest_to((*predator).position, heading, AHEAD);
    if prey != NOBODY {
        distance = length(offset_to(prey));
        // Leads the prey by half the time it would take to get there.
        toward = offset_to(prey) + motion_at(prey).velocity * 0.5 * distance / max(settings.speed, 1e-6);
    }
    let contact = max(settings.scare_radius, settings.length);
    let is_attack_over = distance > THROUGH * contact || (*predator).timer >= settings.attack_seconds;
    if (*predator).phase == APPROACHING && distance < contact {
        begin(predator, ATTACKING);
    } else if (*predator).phase == ATTACKING && is_attack_over {
        begin(predator, OVERSHOOTING);
    }
    return toward;
}

// Turns toward a velocity, and takes up its speed, as fast as its force allows.
fn turn(velocity: vec3f, toward: vec3f, force: f32, settings: PredatorSettings) -> vec3f {
    let heading = unit_or(velocity, unit_or(toward, vec3f(1.0, 0.0, 0.0)));
    let wanted = unit_or(toward, heading);
    var across = wanted - heading * dot(wanted, heading);
    if dot(wanted, heading) < 0.0 {
        // A turn right round is made level, not as a loop. Where either side is as good, as out of a steep dive, it goes
        // right, so that rounding does not decide.
        let right = right_of(heading);
        across = normalize(across + select(-right, right, dot(across, right) >= -0.05));
    }
    // Gravity slows it in a climb as it speeds it in a dive.
    let slowest = -thrust(settings, heading.y) * params.dt;
    let change = clamp(length(toward) - length(velocity), slowest, thrust(settings, -heading.y) * params.dt);
    let speed = min(length(velocity) + change, settings.speed);
    let most = force * params.dt / max(speed, 1e-6);
    // Easing in over a tenth of a second keeps it from twitching as the nearest boid changes.
    return normalize(heading + limit_length(across * min(10.0 * params.dt, 1.0), most)) * speed;
}

// With more force than it has for the chase, which would otherwise hold it on course for prey behind an obstacle.
fn round_obstacles(position: vec3f, velocity: vec3f, settings: PredatorSettings) -> vec3f {
    if !has_surfaces() {
        return velocity;
    }
    let force = DODGING * settings.max_force;
    let caution = Caution(0.5 * settings.length, FORESIGHT, force, 0.0, 0.0, settings.legs);
    let push = limit_length(swerve(position, velocity, caution), force);
    return unit_or(velocity + push * params.dt, vec3f()) * length(velocity);
}

// A walker steers on the level, and is slower uphill.
fn run_toward(before: Predator, toward: vec3f, force: f32, settings: PredatorSettings, slot: u32) -> Arrival {
    let velocity = before.velocity;
    let speed = pace_on(unit_or(velocity, vec3f())) * length(toward);
    let level = unit_or(level_part(velocity), vec3f(1.0, 0.0, 0.0)) * length(velocity);
    let turned = turn(level, unit_or(level_part(toward), vec3f(1.0, 0.0, 0.0)) * speed, force, settings);
    let position = before.position;
    return walk(position, round_obstacles(position, turned, settings), settings.legs, slot);
}

fn move_toward(before: Predator, toward: vec3f, force: f32, settings: PredatorSettings, slot: u32) -> Arrival {
    if walks(settings.legs) {
        return run_toward(before, toward, force, settings, slot);
    }
    let velocity = round_obstacles(before.position, turn(before.velocity, toward, force, settings), settings);
    return travel_with_flow(before.position, flatten_if_2d(velocity), 1.0, false, run_state.step, slot);
}

fn advance(before: Predator, settings: PredatorSettings, slot: u32, bout: f32) -> Predator {
    var predator = before;
    predator.timer += params.dt;
    let toward = aim(&predator, settings);
    let force = settings.max_force * select(1.0, LUNGE_TURNING, predator.phase == ATTACKING);
    let arrival = move_toward(before, toward, force, settings, slot);
    predator.position = arrival.position;
    predator.velocity = arrival.velocity;
    var pose = vec3f(before.bank, before.beat, before.effort);
    pose = animate(pose, settings.gait, bout, before.velocity, predator.velocity);
    predator.bank = pose.x;
    if walks(settings.legs) {
        predator.bank = lean_at(arrival.position, arrival.velocity, settings.legs);
    }
    predator.beat = pose.y;
    predator.effort = pose.z;
    predator.presence = min(before.presence + params.dt / FADE_IN_SECONDS, 1.0);
    if predator.phase == LEAVING {
        predator.presence = min(before.presence, (LEAVING_SECONDS - predator.timer) / FADE_IN_SECONDS);
        if predator.presence <= 0.0 {
            return Predator();
        }
    }
    return predator;
}

// Brings a predator in, or sends it off, at its start and stop times.
fn enter_or_leave(before: Predator, slot: u32, step: u32) -> Predator {
    let settings = params.predators[slot];
    let hunting = step >= settings.start && step < settings.stop;
    var predator = before;
    if hunting && predator.phase == AWAY {
        return enter(slot, settings, step);
    } else if hunting && predator.phase == LEAVING {
        begin(&predator, COMING_ROUND);
    } else if !hunting && predator.phase != AWAY && predator.phase != LEAVING {
        begin(&predator, LEAVING);
    }
    return predator;
}

// The last stage of a step, which also counts the step. Like the boids, the predators see the flock as it was before
// the step.
@compute @workgroup_size(MAX_PREDATORS)
fn main(@builtin(local_invocation_index) slot: u32) {
    let step = run_state.step + 1u;
    if slot < params.predator_count {
        let before = run_state.predators[slot];
        var predator = before;
        if predator.phase != AWAY {
            let settings = params.predators[slot];
            predator = advance(before, settings, slot, bout_phase(settings.gait, slot, step));
        }
        run_state.predators[slot] = enter_or_leave(predator, slot, step);
        previous_run_state.predators[slot] = before;
    }
    storageBarrier();
    if slot == 0u {
        previous_run_state.step = step - 1u;
        run_state.step = step;
    }
}

// At step 0, for those that are there from the start.
@compute @workgroup_size(MAX_PREDATORS)
fn start(@builtin(local_invocation_index) slot: u32) {
    if slot < params.predator_count {
        var predator = enter_or_leave(Predator(), slot, run_state.step);
        predator.presence = 1.0;
        run_state.predators[slot] = predator;
        previous_run_state.predators[slot] = predator;
    }
}
