// One step for each boid: search, steer, move. Reads only the sorted state, so all boids move at once.

@group(0) @binding(4) var<uniform> hunt: Hunt;
@group(0) @binding(20) var<storage, read_write> next_places: array<Place>;
@group(0) @binding(21) var<storage, read_write> next_motions: array<Motion>;
@group(0) @binding(22) var<storage, read_write> next_poses: array<Pose>;
@group(0) @binding(23) var<storage, read_write> next_memories: array<Memory>;
@group(0) @binding(24) var next_lives: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(25) var next_bands: texture_storage_2d<rgba32uint, write>;

fn noted(rule: u32, acceleration: vec3f) -> vec3f {
    return acceleration;
}

fn note_neighbor(index: u32) {}

@compute @workgroup_size(WORKGROUP)
fn main(thread: Thread) {
    let index = searcher(thread);
    if index >= params.count {
        return;
    }
    let reach = look_round(index);
    let arrival = drift(me.position, next_velocity(steer()), kind.carry, hunt.step, me.id);
    let velocity = arrival.velocity;
    let pose = pose_at(index);
    let bout = bout_phase(kind.gait, me.id, hunt.step);
    let moved = animate(vec3f(pose.bank, pose.beat, pose.effort), kind.gait, bout, me.velocity, velocity);

    let cut_short = select(motion_at(index).tag & CUT_SHORT, CUT_SHORT, loops_were_cut_short());
    next_places[index] = Place(arrival.position, me.id);
    next_motions[index] = Motion(velocity, me.species | cut_short | pack_alarm(me.alarm) | pack_turn(me.turn));
    next_poses[index] = Pose(moved.x, moved.y, moved.z, seen.neighbors);
    next_memories[index] = Memory(reach, next_fright(), me.turn.steps, me.alarm.steps);
    if FURTHER && params.has_lives != 0u {
        textureStore(next_lives, texel_of(index), pack_life(Life(me.life.genes, next_energy(velocity), me.life.lead)));
    }
    if FURTHER && params.has_bands != 0u {
        textureStore(next_bands, texel_of(index), pack_band(me.band));
    }
}
