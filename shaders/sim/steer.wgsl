// One step for each boid: search, steer, move. Reads only the sorted state, so all boids move at once.

@group(0) @binding(4) var<uniform> hunt: Hunt;
@group(0) @binding(12) var<storage> poses: array<Pose>;
@group(0) @binding(20) var<storage, read_write> next_places: array<Place>;
@group(0) @binding(21) var<storage, read_write> next_motions: array<Motion>;
@group(0) @binding(22) var<storage, read_write> next_poses: array<Pose>;

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.count {
        return;
    }
    let place = places[index];
    let motion = motions[index];
    let pose = poses[index];
    let memory = unpack_memory(pose.memory);
    me = Boid(place.position, place.id, motion.velocity, motion.tag & SPECIES_MASK, memory.fright);
    kind = params.species[me.species];

    let reach = search(index, me.position, me.velocity, me.species, memory.reach);
    let velocity = next_velocity(steer());
    let moved = animate(vec3f(pose.bank, pose.beat, pose.effort), kind.gait, me.velocity, velocity);

    let cut_short = select(motion.tag & CUT_SHORT, CUT_SHORT, loops_were_cut_short());
    next_places[index] = Place(fold(me.position + velocity * params.dt), me.id);
    next_motions[index] = Motion(velocity, me.species | cut_short | (seen.neighbors << NEIGHBORS_SHIFT));
    next_poses[index] = Pose(moved.x, moved.y, moved.z, pack_memory(Memory(reach, next_fright())));
}
