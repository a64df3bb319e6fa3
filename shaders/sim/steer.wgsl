// One step for each boid: search, steer, move. Reads only the sorted state, so all boids move at once.

@group(0) @binding(4) var<uniform> hunt: Hunt;
@group(0) @binding(20) var<storage, read_write> next_places: array<Place>;
@group(0) @binding(21) var<storage, read_write> next_motions: array<Motion>;
@group(0) @binding(22) var<storage, read_write> next_poses: array<Pose>;
@group(0) @binding(23) var<storage, read_write> next_memories: array<Memory>;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let place = place_at(index);
    let motion = motion_at(index);
    let pose = pose_at(index);
    let memory = memory_at(index);
    let species = motion.tag & SPECIES_MASK;
    // A boid at rest sets off in a direction of its own.
    let heading = unit_or(motion.velocity, random_direction(hash(place.id) ^ params.seed));
    let turn = unpack_turn(motion.tag, min(memory.since_turn + 1u, LONG_AGO));
    let alarm = unpack_alarm(motion.tag, min(memory.since_alarm + 1u, LONG_AGO));
    me = Boid(place.position, place.id, motion.velocity, species, heading, pose.bank, memory.fright, turn, alarm);
    kind = params.species[species];
    kind.spacing = widened_spacing(memory.reach);

    let reach = search(index, me.position, me.velocity, species, memory.reach);
    let velocity = next_velocity(steer());
    let bout = bout_phase(kind.gait, me.id, hunt.step);
    let moved = animate(vec3f(pose.bank, pose.beat, pose.effort), kind.gait, bout, me.velocity, velocity);

    let cut_short = select(motion.tag & CUT_SHORT, CUT_SHORT, loops_were_cut_short());
    next_places[index] = Place(fold(me.position + velocity * params.dt), me.id);
    next_motions[index] = Motion(velocity, species | cut_short | pack_alarm(me.alarm) | pack_turn(me.turn));
    next_poses[index] = Pose(moved.x, moved.y, moved.z, seen.neighbors);
    next_memories[index] = Memory(reach, next_fright(), me.turn.steps, me.alarm.steps);
}
