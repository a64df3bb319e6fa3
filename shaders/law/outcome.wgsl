// Gathers what a scene's own rules return, and drops whatever would harm the run.

import package::flock::bounds::{ENDLESS, NOT_FINITE};
import package::flock::params::params;
import package::flock::run_state::run_state;
import package::gpu::texels::texel_of;
import package::law::forces::Arrows;

// The steering kernel binds as many buffers as WebGPU allows, so it writes these to textures.
var next_rule_memories: texture_storage_2d<rgba32uint, write>;
// For each bit of `FlockBounds.rule_faults`, one more than the last step that had that fault.
var last_faults: texture_storage_2d<rgba32uint, write>;

struct Outcome {
    acceleration: vec3f,
    memory: vec4f,
    // As `FlockBounds.rule_faults`.
    faults: u32,
}

fn acts_on(rule: u32, species: u32) -> bool {
    return ((params.user_rules[rule].species >> species) & 1u) != 0u;
}

// It tests the bits, since a compiler may assume that every float is finite.
fn is_finite(numbers: vec4f) -> bool {
    let exponent = vec4u(0x7f800000u);
    return all((bitcast<vec4u>(numbers) & exponent) != exponent);
}

// Whether a rule's result can be used. If not, it notes why.
fn accepts(outcome: ptr<function, Outcome>, rule: u32, result: vec4f, was_cut_short: bool) -> bool {
    let is_sound = !was_cut_short && is_finite(result);
    (*outcome).faults |= u32(!is_sound) << (rule + select(NOT_FINITE, ENDLESS, was_cut_short));
    return is_sound;
}

fn take_force(
    outcome: ptr<function, Outcome>, arrows: ptr<function, Arrows>, arrow: u32, rule: u32, force: vec3f, was_cut_short: bool,
) {
    if accepts(outcome, rule, vec4f(force, 0.0), was_cut_short) {
        // Bounded, so that the sum is finite too.
        let bounded = clamp(force, vec3f(-1e18), vec3f(1e18));
        (*outcome).acceleration += bounded;
        (*arrows)[arrow] = bounded;
    }
}

fn take_memory(outcome: ptr<function, Outcome>, rule: u32, memory: vec4f, was_cut_short: bool) {
    if accepts(outcome, rule, memory, was_cut_short) {
        (*outcome).memory = memory;
    }
}

fn store_memory(index: u32, outcome: Outcome) {
    textureStore(next_rule_memories, texel_of(index), bitcast<vec4u>(outcome.memory));
}

// All the threads that write one texel write the same value, so their order does not matter.
fn store_faults(outcome: Outcome) {
    for (var left = outcome.faults; left != 0u; left &= left - 1u) {
        textureStore(last_faults, texel_of(firstTrailingBit(left)), vec4u(run_state.step + 1u));
    }
}
