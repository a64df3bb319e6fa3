// The state as the sort leaves it. Poses and memories are in textures, since steering can bind no more buffers.
// Places and motions, which searches read many times over, are in whichever suits the adapter: see sorted/.

const ROW_BOIDS: u32 = 8192u;

@group(0) @binding(12) var sorted_poses: texture_2d<u32>;
@group(0) @binding(13) var sorted_memories: texture_2d<u32>;
@group(0) @binding(32) var stored_poses: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(33) var stored_memories: texture_storage_2d<rgba32uint, write>;

fn texel_of(index: u32) -> vec2u {
    return vec2u(index % ROW_BOIDS, index / ROW_BOIDS);
}

fn pose_at(index: u32) -> Pose {
    let bits = textureLoad(sorted_poses, texel_of(index), 0);
    let floats = bitcast<vec3f>(bits.xyz);
    return Pose(floats.x, floats.y, floats.z, bits.w);
}

fn memory_at(index: u32) -> Memory {
    let bits = textureLoad(sorted_memories, texel_of(index), 0);
    return Memory(bitcast<f32>(bits.x), bitcast<f32>(bits.y), bits.z, bits.w);
}

fn store_pose(index: u32, pose: Pose) {
    let bits = bitcast<vec3u>(vec3f(pose.bank, pose.beat, pose.effort));
    textureStore(stored_poses, texel_of(index), vec4u(bits, pose.neighbors));
}

fn store_memory(index: u32, memory: Memory) {
    let bits = bitcast<vec2u>(vec2f(memory.reach, memory.fright));
    textureStore(stored_memories, texel_of(index), vec4u(bits, memory.since_turn, memory.since_alarm));
}
