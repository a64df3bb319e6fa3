// Which bin each boid in the picture is in, and so where it is in the lists that cull.wgsl makes.

import package::render::instance::MESH_LEVELS;
import package::render::view::view;

const NO_BIN: u32 = 0xffffffffu;

// For each bin, a word for each 32 boids, with a bit set for each boid that is in the bin.
var<storage, read_write> members: array<atomic<u32>>;
// For each of those words, the number of its bits that are set. After the prefix sum, the number set before it.
var<storage, read_write> counts: array<atomic<u32>>;

fn word_of(bin: u32, boid: u32) -> u32 {
    return bin * ((view.slot_count + 31u) / 32u) + boid / 32u;
}

fn is_member(bin: u32, boid: u32) -> bool {
    return ((atomicLoad(&members[word_of(bin, boid)]) >> (boid % 32u)) & 1u) != 0u;
}

// NO_BIN for a boid that is out of the picture.
fn bin_of(boid: u32, species: u32) -> u32 {
    var bin = view.bin_count - 1u;
    for (var level = 0u; level < MESH_LEVELS && !is_member(bin, boid); level++) {
        bin = species * MESH_LEVELS + level;
    }
    return select(NO_BIN, bin, is_member(bin, boid));
}

fn slot_of(bin: u32, boid: u32) -> u32 {
    let word = word_of(bin, boid);
    return atomicLoad(&counts[word]) + countOneBits(atomicLoad(&members[word]) & ((1u << (boid % 32u)) - 1u));
}
