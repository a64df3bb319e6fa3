//! How one animal differs from the others of its species.

/// Its length, as a multiple of its species'. It must match `size_factor` in shaders/flock/variety.wgsl.
pub(crate) fn size_factor(id: u32, variety: f32) -> f32 {
    let ten_bits = (hash(id) >> 10) & 1023;
    1.0 + variety * (ten_bits as f32 / 511.5 - 1.0)
}

/// As in shaders/common/random.wgsl.
fn hash(value: u32) -> u32 {
    let state = value.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}
