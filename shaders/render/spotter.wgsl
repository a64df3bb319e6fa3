// Finds one animal by its id, and puts the eye beside it.

struct Wanted {
    to_eye: vec3f,
    blend: f32,
    world_size: vec3f,
    id: u32,
    count: u32,
    is_predator: u32,
    has_earlier: u32,
    wraps: u32,
}

struct Sighting {
    eye: vec3f,
    is_found: u32,
    velocity: vec3f,
    position: vec3f,
}

// As a uniform, Mesa 22 would compile the kernel again for each value.
@group(0) @binding(0) var<storage> wanted: Wanted;
@group(0) @binding(1) var<storage, read_write> sighting: Sighting;
@group(0) @binding(2) var<uniform> earlier_hunt: Hunt;
@group(0) @binding(3) var<uniform> hunt: Hunt;

fn report(earlier: vec3f, later: vec3f, velocity: vec3f) {
    var position = mix(earlier, later, blend_within(wanted.world_size, earlier, later, wanted.blend));
    if wanted.wraps != 0u {
        position = through_walls(wanted.world_size, earlier, later, wanted.blend);
    }
    sighting = Sighting(position + wanted.to_eye, 1u, velocity, position);
}

@compute @workgroup_size(WORKGROUP)
fn spot(thread: Thread) {
    let index = thread_index(thread);
    if index >= wanted.count {
        return;
    }
    if wanted.is_predator == 0u {
        if index < hunt.count && places[index].id == wanted.id {
            let later = places[index].position;
            report(earlier_position(index, later, wanted.has_earlier), later, motions[index].velocity);
        }
    } else if wanted.id < MAX_PREDATORS && hunt.hunters[wanted.id].phase != AWAY {
        let earlier = earlier_hunt.hunters[wanted.id];
        let later = hunt.hunters[wanted.id];
        var start = earlier.position;
        if earlier.phase == AWAY {
            start = later.position;
        }
        report(start, later.position, later.velocity);
    }
}
