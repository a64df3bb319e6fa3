// The usual GPU flock: cells one radius wide, a counting sort, nine runs of three cells, and the three rules.
// It has no field of view, and its runs do not repeat. The constants RADIUS, CORNER, SIDE and COUNT come before this.

const CELLS: u32 = SIDE * SIDE * SIDE;
const CELLS_PER_CHUNK: u32 = 256u;
const DT: f32 = 1.0 / 60.0;

struct Boid {
    position: vec3f,
    neighbors: u32,
    velocity: vec3f,
}

@group(0) @binding(0) var<storage, read_write> boids: array<Boid>;
@group(0) @binding(1) var<storage, read_write> sorted: array<Boid>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> starts: array<u32>;
@group(0) @binding(4) var<storage, read_write> chunk_sums: array<u32>;
// Of separation, alignment and cohesion. They are 0 as in Stormo's workload, but the compiler cannot know that.
@group(0) @binding(5) var<storage, read_write> weights: vec3f;

// The outermost cells stay empty, so that every boid has all 27.
fn cell_of(position: vec3f) -> u32 {
    let coords = vec3u(clamp((position - CORNER) / RADIUS, vec3f(1.0), vec3f(f32(SIDE - 2u))));
    return coords.x + SIDE * (coords.y + SIDE * coords.z);
}

@compute @workgroup_size(128)
fn count(@builtin(global_invocation_id) id: vec3u) {
    if id.x < COUNT {
        atomicAdd(&counts[cell_of(boids[id.x].position)], 1u);
    }
}

@compute @workgroup_size(128)
fn sum_chunks(@builtin(global_invocation_id) id: vec3u) {
    var sum = 0u;
    for (var cell = id.x * CELLS_PER_CHUNK; cell < min((id.x + 1u) * CELLS_PER_CHUNK, CELLS); cell++) {
        sum += atomicLoad(&counts[cell]);
    }
    chunk_sums[id.x] = sum;
}

@compute @workgroup_size(128)
fn find_starts(@builtin(global_invocation_id) id: vec3u) {
    var start = 0u;
    for (var chunk = 0u; chunk < id.x; chunk++) {
        start += chunk_sums[chunk];
    }
    for (var cell = id.x * CELLS_PER_CHUNK; cell < min((id.x + 1u) * CELLS_PER_CHUNK, CELLS + 1u); cell++) {
        starts[cell] = start;
        start += atomicLoad(&counts[cell]);
    }
}

// It counts each cell down to 0 again.
@compute @workgroup_size(128)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x < COUNT {
        let boid = boids[id.x];
        let cell = cell_of(boid.position);
        sorted[starts[cell] + atomicSub(&counts[cell], 1u) - 1u] = boid;
    }
}

@compute @workgroup_size(128)
fn steer(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= COUNT {
        return;
    }
    let me = sorted[id.x];
    let corner_cell = cell_of(me.position) - 1u - SIDE - SIDE * SIDE;
    var neighbors = 0u;
    var away = vec3f();
    var velocities = vec3f();
    var offsets = vec3f();
    for (var row = 0u; row < 9u; row++) {
        let first = corner_cell + SIDE * (row % 3u + SIDE * (row / 3u));
        let end = starts[first + 3u];
        for (var other = starts[first]; other < end; other++) {
            let offset = sorted[other].position - me.position;
            let square = dot(offset, offset);
            if square < RADIUS * RADIUS && other != id.x {
                neighbors++;
                away -= offset / max(square, 1e-9);
                velocities += sorted[other].velocity - me.velocity;
                offsets += offset;
            }
        }
    }
    let share = 1.0 / f32(max(neighbors, 1u));
    let velocity = me.velocity + DT * (mat3x3f(away, share * velocities, share * offsets) * weights);
    boids[id.x] = Boid(me.position + DT * velocity, neighbors, velocity);
}
