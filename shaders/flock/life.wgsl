// A boid's genes, energy and leadership. Only scenes with evolution or leaders store this. It is all zero in a new
// boid.

// Each gene multiplies its species' weight, by up to this.
const MOST_GENE: f32 = 8.0;

struct Life {
    // Separation, alignment, cohesion and flee.
    genes: vec4f,
    // It breeds at 1, and starves below 0.
    energy: f32,
    // As rules/lead.wgsl packs it.
    lead: u32,
}

fn unpack_life(bits: vec4u) -> Life {
    return Life(MOST_GENE * vec4f(unpack2x16unorm(bits.x), unpack2x16unorm(bits.y)), bitcast<f32>(bits.z), bits.w);
}

fn pack_life(life: Life) -> vec4u {
    let genes = life.genes / MOST_GENE;
    return vec4u(pack2x16unorm(genes.xy), pack2x16unorm(genes.zw), bitcast<u32>(life.energy), life.lead);
}

// A boid follows a leader with a pull from 0 to 254. This pull marks the leader itself.
const LEADING: u32 = 255u;
const PULL_SHIFT: u32 = 24u;

fn pull_of(lead: u32) -> u32 {
    return lead >> PULL_SHIFT;
}
