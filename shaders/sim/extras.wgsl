// Moves one array of extra state. Steering can bind no more buffers, so it reads one texture and writes another.

@group(0) @binding(1) var<storage> sources: array<u32>;
@group(0) @binding(2) var<storage, read_write> newest: array<vec4u>;
@group(0) @binding(3) var written: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(4) var stored: texture_2d<u32>;

// After the sort.
@compute @workgroup_size(WORKGROUP)
fn gather(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        textureStore(written, texel_of(index), newest[sources[index]]);
    }
}

// After steering, or after the flock is put in the sorted order.
@compute @workgroup_size(WORKGROUP)
fn keep(thread: Thread) {
    let index = thread_index(thread);
    if index < params.count {
        newest[index] = textureLoad(stored, texel_of(index), 0);
    }
}
