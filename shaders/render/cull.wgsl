// Drops what is out of the picture, picks each boid's level of detail, and lists them by bin.
// The lists keep the boids' order, so the same state always gives the same picture.

// When the colors show leaders, they are also drawn this many times as large.
const LEADER_SIZE: f32 = 2.0;

struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    // Always 0, since anything else needs an optional feature. Shaders add the bin's start themselves.
    first_instance: u32,
}

// For each bin, a word for each 32 boids: a bit for each that is in it, and then (once scanned) how many came before.
@group(0) @binding(1) var<storage, read_write> members: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> spots: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> traits: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(6) var<storage, read_write> bin_starts: array<u32>;
@group(0) @binding(7) var<uniform> earlier_hunt: Hunt;
@group(0) @binding(8) var<uniform> hunt: Hunt;
// What each is colored by, if its velocity and species do not tell: its group, or the bits of a gauge.
@group(0) @binding(14) var<storage> marks: array<u32>;

fn word_of(bin: u32, boid: u32) -> u32 {
    return bin * ((view.count + 31u) / 32u) + boid / 32u;
}

// Takes velocities, and (bank, beat, effort).
fn figure_between(offset: vec3f, length: f32, velocities: mat2x3f, poses: mat2x3f) -> Figure {
    let weights = vec2f(1.0 - view.blend, view.blend);
    let pose = poses * weights;
    let beat = fract(poses[0].y + view.blend * fract(poses[1].y - poses[0].y));
    let heading = unit_or(velocities * weights, vec3f(1.0, 0.0, 0.0));
    return Figure(offset, length, heading, pose.x, beat, pose.z, 1.0, 1.0, 1.0, vec4f());
}

@compute @workgroup_size(WORKGROUP)
fn classify(thread: Thread) {
    let index = thread_index(thread);
    if index >= hunt.count {
        return;
    }
    let species = motions[index].tag & SPECIES_MASK;
    let size = 2.0 * largest(view.looks[species].half_size) * view.looks[species].length;
    let place = places[index];
    let earlier = earlier_position(index, place.position, view.has_earlier);
    let offset = offset_between(earlier, place.position);
    if WATER {
        cast_shadow(place_between(earlier, place.position), view.looks[species]);
    }
    let clip = clip_from_offset(offset);
    let margin = (2.0 * size * view.focal_pixels + 4.0 * abs(clip.w)) / view.pixels + size;
    if any(abs(clip.xy) > clip.w + margin) || clip.w < -size {
        return;
    }
    // Each changes level at a size of its own, so that no line of change runs through the flock.
    let pixels = size * view.focal_pixels * (1.0 + 0.15 * random_in_cube(place.id).z);
    let level = dot(vec3u(vec3f(pixels) < view.looks[species].level_pixels * clip.w), vec3u(1u));
    let bin = select(species * MESH_LEVELS + level, view.bin_count - 1u, level == MESH_LEVELS);
    atomicOr(&members[word_of(bin, index)], 1u << (index % 32u));
    atomicAdd(&counts[word_of(bin, index)], 1u);
}

fn is_member(bin: u32, boid: u32) -> bool {
    return ((atomicLoad(&members[word_of(bin, boid)]) >> (boid % 32u)) & 1u) != 0u;
}

// Leaves each boid's index, id and daylight in its slot, for `dress`: one kernel cannot bind enough to do both.
@compute @workgroup_size(WORKGROUP)
fn list(thread: Thread) {
    let index = thread_index(thread);
    if index >= view.count {
        return;
    }
    let species = motions[index].tag & SPECIES_MASK;
    var bin = view.bin_count - 1u;
    for (var level = 0u; level < MESH_LEVELS && !is_member(bin, index); level++) {
        bin = species * MESH_LEVELS + level;
    }
    if !is_member(bin, index) {
        return;
    }
    let word = word_of(bin, index);
    let slot = atomicLoad(&counts[word]) + countOneBits(atomicLoad(&members[word]) & ((1u << (index % 32u)) - 1u));
    let place = places[index];
    let earlier = earlier_position(index, place.position, view.has_earlier);
    spots[slot] = vec4f(offset_between(earlier, place.position), view.looks[species].length);
    // Not left to `dress`, which Mesa 22 would then compile again for each place of the eye.
    let light = daylight(place_between(earlier, place.position));
    traits[slot] = vec4u(index, place.id, bitcast<u32>(light), 0u);
}

@compute @workgroup_size(WORKGROUP)
fn dress(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= bin_starts[view.bin_count] {
        return;
    }
    let spot = spots[slot];
    let listed = traits[slot].xyz;
    let motion = motions[listed.x];
    let later = poses[listed.x];
    var earlier = later;
    let later_velocity = motion.velocity;
    var earlier_velocity = later_velocity;
    if view.has_earlier != 0u {
        earlier = pose_at(listed.x);
        earlier_velocity = motion_at(listed.x).velocity;
    }
    var figure = figure_between(
        spot.xyz,
        spot.w,
        mat2x3f(earlier_velocity, later_velocity),
        mat2x3f(earlier.bank, earlier.beat, earlier.effort, later.bank, later.beat, later.effort),
    );
    let look = view.looks[motion.tag & SPECIES_MASK];
    let own = random_in_cube(listed.y);
    figure.daylight = bitcast<f32>(listed.z);
    let mark = marks[min(listed.x, arrayLength(&marks) - 1u)];
    figure.tint = tint_of(motion.velocity, motion.tag & SPECIES_MASK, mark);
    figure.length *= select(1.0, LEADER_SIZE, view.color_by == BY_LEADER && bitcast<f32>(mark) == 1.0);
    figure.seed = 0.5 + 0.5 * own.x;
    figure.length *= 1.0 + look.variety * own.y;
    // No fish swims quite upright, and so here and there one glints.
    let rocking = wave(view.time * (0.25 + 0.1 * own.z) + 7.0 * own.x);
    figure.bank += look.variety * rocking * (0.4 + 2.4 * pow(abs(rocking * own.z) + 1e-6, 4.0));
    if view.clearance > 0.0 {
        figure.length *= smoothstep(0.6 * view.clearance, view.clearance, length(figure.offset));
    }
    if slot < bin_starts[view.bin_count - 1u] {
        traits[slot] = pack_figure(figure);
    } else {
        let splat = splat_of(figure, look);
        spots[slot] = splat.spot;
        traits[slot] = splat.traits;
    }
}

// One workgroup: a thread for each bin's draw, and for each hunter's figure, which follow the boids'.
@compute @workgroup_size(WORKGROUP)
fn finish(@builtin(local_invocation_index) lane: u32) {
    if lane <= view.bin_count {
        bin_starts[lane] = atomicLoad(&counts[word_of(lane, 0u)]);
    }
    if lane < view.bin_count {
        let count = atomicLoad(&counts[word_of(lane + 1u, 0u)]) - atomicLoad(&counts[word_of(lane, 0u)]);
        if lane < view.bin_count - 1u {
            draws[lane].instance_count = count;
        } else {
            draws[lane] = Draw(3u * count, 1u, 0u, 0u, 0u);
        }
    }
    if lane == HUNTER_BIN {
        bin_starts[lane] = view.count;
    }
    if lane < MAX_PREDATORS {
        let later = hunt.hunters[lane];
        let later_velocity = later.velocity;
        var earlier = earlier_hunt.hunters[lane];
        if earlier.phase == AWAY {
            earlier = later;
        }
        var figure = figure_between(
            offset_between(earlier.position, later.position),
            select(view.predator_sizes[lane].x, 0.0, later.phase == AWAY),
            mat2x3f(earlier.velocity, later_velocity),
            mat2x3f(earlier.bank, earlier.beat, earlier.effort, later.bank, later.beat, later.effort),
        );
        figure.daylight = daylight(place_between(earlier.position, later.position));
        // Their own colors would be lost in the dark.
        figure.tint = vec4f(f32(NIGHT));
        figure.opacity = mix(earlier.presence, later.presence, view.blend);
        spots[view.count + lane] = vec4f(figure.offset, figure.length);
        traits[view.count + lane] = pack_figure(figure);
    }
}
