// Prepares the animals for drawing. It drops those that are out of the picture, picks a level of detail for each of the
// rest, lists them by bin, and works out each one's pose and color.
// The lists keep the boids' order, so the same state always gives the same picture.

import package::common::math::{sin_turns, unit_or};
import package::common::random::random_in_cube;
import package::flock::boid::{MAX_PREDATORS, SPECIES_MASK};
import package::flock::newest::{motions, places, poses};
import package::flock::run_state::{AWAY, previous_run_state, run_state};
import package::flock::sorted::{motion_at, pose_at};
import package::flock::variety::{beat_factor, size_factor};
import package::gpu::dispatch::{Thread, WORKGROUP, thread_index};
import package::render::bend::{ANY_WALKS, FLIES, WALKS};
import package::render::between::previous_position;
import package::render::bins::{NO_BIN, bin_of, counts, members, slot_of, word_of};
import package::render::drawn::{offset_between, place_between};
import package::render::instance::{Instance, MESH_LEVELS, PREDATOR_BIN, pack_instance, unpack_instance};
import package::render::light::{NIGHT, WATER};
import package::render::maneuver::{curl_in_turn, flare_in_pull_out, flare_in_turn, stride_at};
import package::render::near_shadow::{NEAR_SHADOWS, can_cast_near_shadow, cast_near_shadow};
import package::render::shadow::{add_shadow, daylight, daylight_past};
import package::render::splat::{pack_splat, splat_of};
import package::render::stand::{ANY_ON_GROUND, raised, stand};
import package::render::tint::{BY_LEADER, tint_of};
import package::render::view::{clip_from_offset, size_in_lengths, view};

// When the colors show leaders, they are also drawn this many times as large.
const LEADER_SIZE: f32 = 2.0;
// A splat gives way to a mesh gradually, until the boid is this many times as large as the smallest mesh.
const ALL_MESH: f32 = 1.7;

struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: u32,
    // Always 0, since anything else needs an optional feature. Shaders add the bin's start themselves.
    first_instance: u32,
}

// These two list the animals in the picture, bin by bin. For one that is drawn as a mesh, they hold the offset from the
// eye to its middle, its length, and the rest of its `Instance` as `pack_instance` gives it. For a splat, they hold a
// `PackedSplat`.
// Between `list` and `pose_instances`, the second holds the boid's index, id and daylight.
var<storage, read_write> placements: array<vec4f>;
var<storage, read_write> instance_data: array<vec4u>;
// The arguments of an indirect draw for each bin. After that of the splats comes one for the splats that small meshes
// fade into.
var<storage, read_write> draws: array<Draw>;
// Where each bin's animals start in the lists.
var<storage, read_write> bin_starts: array<u32>;
// For each boid, the value that colors it: the lowest id in its group, or the bits of a float from color_values.wgsl.
var<storage> color_values: array<u32>;

fn level_instance(offset: vec3f, length: f32, velocity: vec3f) -> Instance {
    var instance = Instance();
    instance.offset = offset;
    instance.length = length;
    instance.heading = unit_or(velocity, vec3f(1.0, 0.0, 0.0));
    instance.daylight = 1.0;
    instance.opacity = 1.0;
    instance.mesh_share = 1.0;
    return instance;
}

// Takes velocities, and (bank, beat, effort).
fn instance_between(offset: vec3f, body_length: f32, flies: bool, velocities: mat2x3f, poses: mat2x3f) -> Instance {
    let weights = vec2f(1.0 - view.blend, view.blend);
    let pose = poses * weights;
    let beat = fract(poses[0].y + view.blend * fract(poses[1].y - poses[0].y));
    var instance = level_instance(offset, body_length, velocities * weights);
    instance.bank = pose.x;
    instance.beat = beat;
    instance.effort = pose.z;
    let curl = curl_in_turn(pose.x, length(velocities * weights), body_length);
    instance.maneuver = select(curl, flare_in_turn(pose.x), flies);
    return instance;
}

// The share of the light that the predators let through to a place. They are posed before the boids are.
fn daylight_past_predators(offset: vec3f) -> f32 {
    var light = 1.0;
    for (var slot = view.slot_count; slot < view.slot_count + view.predator_count; slot++) {
        light *= daylight_past(unpack_instance(placements[slot], instance_data[slot]), offset);
    }
    return light;
}

// Puts each boid that is in the picture into a bin.
@compute @workgroup_size(WORKGROUP)
fn classify(thread: Thread) {
    let index = thread_index(thread);
    if index >= run_state.count {
        return;
    }
    let species = motions[index].tag & SPECIES_MASK;
    let look = view.looks[species];
    let size = size_in_lengths(look) * look.length;
    let place = places[index];
    let earlier = previous_position(index, place.position, view.has_previous);
    let offset = offset_between(earlier, place.position);
    if WATER {
        add_shadow(place_between(earlier, place.position), look);
    }
    if NEAR_SHADOWS && can_cast_near_shadow(offset) {
        let velocity = motions[index].velocity;
        cast_near_shadow(stand(level_instance(offset, look.length, velocity), look, velocity), look);
    }
    let clip = clip_from_offset(offset);
    let margin = (2.0 * size * view.focal_pixels + 4.0 * abs(clip.w)) / view.pixels + size;
    if any(abs(clip.xy) > clip.w + margin) || clip.w < -size {
        return;
    }
    // Each changes from mesh to mesh at a size of its own, so that no line of change runs through the flock.
    let least = look.level_pixels;
    let own_least = max(least * vec3f(vec2f(1.0 + 0.15 * random_in_cube(place.id).z), 1.0), least.zzz);
    let level = dot(vec3u(vec3f(size * view.focal_pixels) < own_least * clip.w), vec3u(1u));
    let bin = select(species * MESH_LEVELS + level, view.bin_count - 1u, level == MESH_LEVELS);
    atomicOr(&members[word_of(bin, index)], 1u << (index % 32u));
    atomicAdd(&counts[word_of(bin, index)], 1u);
}

// Gives each boid in the picture a slot in its bin's list. It leaves the boid's index, id and daylight there for
// `pose_instances`, since one kernel cannot bind enough buffers to do both.
@compute @workgroup_size(WORKGROUP)
fn list(thread: Thread) {
    let index = thread_index(thread);
    if index >= view.slot_count {
        return;
    }
    let species = motions[index].tag & SPECIES_MASK;
    let bin = bin_of(index, species);
    if bin == NO_BIN {
        return;
    }
    let slot = slot_of(bin, index);
    let place = places[index];
    let earlier = previous_position(index, place.position, view.has_previous);
    placements[slot] = vec4f(offset_between(earlier, place.position), view.looks[species].length);
    // If `pose_instances` did this, Mesa 22 would compile that kernel again for each position of the eye.
    let light = daylight(place_between(earlier, place.position));
    instance_data[slot] = vec4u(index, place.id, bitcast<u32>(light), 0u);
}

// Works out each listed boid's attitude and color.
@compute @workgroup_size(WORKGROUP)
fn pose_instances(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= bin_starts[view.bin_count] {
        return;
    }
    let placement = placements[slot];
    let listed = instance_data[slot].xyz;
    let motion = motions[listed.x];
    let later = poses[listed.x];
    var earlier = later;
    let later_velocity = motion.velocity;
    var earlier_velocity = later_velocity;
    if view.has_previous != 0u {
        earlier = pose_at(listed.x);
        earlier_velocity = motion_at(listed.x).velocity;
    }
    let look = view.looks[motion.tag & SPECIES_MASK];
    var instance = instance_between(
        placement.xyz,
        placement.w,
        look.stroke == FLIES,
        mat2x3f(earlier_velocity, later_velocity),
        mat2x3f(earlier.bank, earlier.beat, earlier.effort, later.bank, later.beat, later.effort),
    );
    let own = random_in_cube(listed.y);
    instance.species = motion.tag & SPECIES_MASK;
    instance.daylight = bitcast<f32>(listed.z);
    if WATER {
        instance.daylight *= daylight_past_predators(instance.offset);
    }
    let color_value = color_values[min(listed.x, arrayLength(&color_values) - 1u)];
    instance.tint = tint_of(motion.velocity, motion.tag & SPECIES_MASK, color_value);
    instance.length *= select(1.0, LEADER_SIZE, view.color_by == BY_LEADER && bitcast<f32>(color_value) == 1.0);
    instance.seed = 0.5 + 0.5 * own.x;
    instance.length *= size_factor(listed.y, look.variety);
    // No fish swims quite upright, and so here and there one glints.
    let rocking = sin_turns(view.time * (0.25 + 0.1 * own.z) + 7.0 * own.x);
    instance.bank += look.rocking * rocking * (0.4 + 2.4 * pow(abs(rocking * own.z) + 1e-6, 4.0));
    if view.shrink_within > 0.0 {
        instance.length *= smoothstep(0.6 * view.shrink_within, view.shrink_within, length(instance.offset));
    }
    let velocity = mix(earlier_velocity, later_velocity, view.blend);
    if ANY_WALKS && look.stroke == WALKS {
        let rate = look.beat_rate_per_speed * beat_factor(listed.y, look.variety);
        instance.maneuver = stride_at(length(velocity), rate, instance.length);
    }
    instance = stand(instance, look, velocity);
    if slot < bin_starts[view.bin_count - 1u] {
        let least = max(look.level_pixels.z * dot(placement.xyz, view.forward), 1e-9);
        instance.mesh_share = smoothstep(1.0, ALL_MESH, size_in_lengths(look) * look.length * view.focal_pixels / least);
        placements[slot] = vec4f(instance.offset, instance.length);
        instance_data[slot] = pack_instance(instance);
    } else {
        let splat = pack_splat(splat_of(instance, look));
        placements[slot] = splat.placement;
        instance_data[slot] = splat.data;
    }
}

fn predator_instance(slot: u32) -> Instance {
    let later = run_state.predators[slot];
    let later_velocity = later.velocity;
    var earlier = previous_run_state.predators[slot];
    if earlier.phase == AWAY {
        earlier = later;
    }
    let look = view.predators[slot];
    let flies = look.stroke == FLIES;
    var instance = instance_between(
        offset_between(earlier.position, later.position),
        select(look.length, 0.0, later.phase == AWAY),
        flies,
        mat2x3f(earlier.velocity, later_velocity),
        mat2x3f(earlier.bank, earlier.beat, earlier.effort, later.bank, later.beat, later.effort),
    );
    let heading = instance.heading;
    let pull_out = mix(flare_in_pull_out(earlier, heading), flare_in_pull_out(later, heading), view.blend);
    instance.maneuver = select(instance.maneuver, max(instance.maneuver, pull_out), flies);
    if ANY_WALKS && look.stroke == WALKS {
        let speed = mix(length(earlier.velocity), length(later_velocity), view.blend);
        instance.maneuver = stride_at(speed, look.beat_rate_per_speed, instance.length);
    }
    if ANY_ON_GROUND {
        instance = raised(instance, look.lift);
    }
    instance.daylight = daylight(place_between(earlier.position, later.position));
    // Their own colors would be lost in the dark.
    instance.tint = vec4f(f32(NIGHT));
    instance.opacity = mix(earlier.presence, later.presence, view.blend);
    return instance;
}

// NO_BIN for one that is away.
var<workgroup> predator_bins: array<u32, MAX_PREDATORS>;

// One workgroup. Each thread writes the draw of one bin, and poses one predator. Predators are listed after the boids.
@compute @workgroup_size(WORKGROUP)
fn write_draws_and_predators(@builtin(local_invocation_index) lane: u32) {
    if lane <= view.bin_count {
        bin_starts[lane] = atomicLoad(&counts[word_of(lane, 0u)]);
    }
    if lane < view.bin_count {
        let count = atomicLoad(&counts[word_of(lane + 1u, 0u)]) - atomicLoad(&counts[word_of(lane, 0u)]);
        if lane < view.bin_count - 1u {
            draws[lane].instance_count = count;
        } else {
            // Splats are not indexed, so these are read as: vertices, instances, first vertex and first instance.
            draws[lane] = Draw(3u * count, 1u, 0u, 0u, 0u);
            draws[lane + 1u] = Draw(3u * atomicLoad(&counts[word_of(lane, 0u)]), 1u, 0u, 0u, 0u);
        }
    }
    var instance = Instance();
    if lane < MAX_PREDATORS {
        instance = predator_instance(lane);
        let is_small = instance.length * view.focal_pixels < view.predators[lane].fine_pixels * length(instance.offset);
        predator_bins[lane] = select(NO_BIN, view.predators[lane].first_bin + u32(is_small), instance.length > 0.0);
    }
    workgroupBarrier();

    var rank = 0u;
    var start = view.slot_count;
    var count = 0u;
    let own_bin = predator_bins[min(lane, MAX_PREDATORS - 1u)];
    for (var other = 0u; other < MAX_PREDATORS; other++) {
        let bin = predator_bins[other];
        rank += u32((bin < own_bin) | ((bin == own_bin) & (other < lane)));
        start += u32(bin < lane);
        count += u32(bin == lane);
    }
    if lane < MAX_PREDATORS {
        placements[view.slot_count + rank] = vec4f(instance.offset, instance.length);
        instance_data[view.slot_count + rank] = pack_instance(instance);
    }
    if lane >= PREDATOR_BIN && lane < arrayLength(&draws) {
        bin_starts[lane] = start;
        draws[lane].instance_count = count;
    }
}
