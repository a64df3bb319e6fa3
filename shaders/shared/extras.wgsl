// State that only some rules need, and that other scenes keep no room for. It is all zero in a new boid.

// Each gene multiplies its species' weight, by up to this.
const MOST_GENE: f32 = 8.0;

struct Life {
    // Separation, alignment, cohesion and flee.
    genes: vec4f,
    // It breeds at 1, and starves below 0.
    energy: f32,
    // As law/leaders.wgsl packs it.
    lead: u32,
}

fn unpack_life(bits: vec4u) -> Life {
    return Life(MOST_GENE * vec4f(unpack2x16unorm(bits.x), unpack2x16unorm(bits.y)), bitcast<f32>(bits.z), bits.w);
}

fn pack_life(life: Life) -> vec4u {
    let genes = life.genes / MOST_GENE;
    return vec4u(pack2x16unorm(genes.xy), pack2x16unorm(genes.zw), bitcast<u32>(life.energy), life.lead);
}

// The pull of a leader on itself.
const LEADING: u32 = 255u;
const PULL_SHIFT: u32 = 24u;

fn pull_of(lead: u32) -> u32 {
    return lead >> PULL_SHIFT;
}

// The grid that holds the pheromone.
struct ScentGrid {
    origin: vec3f,
    threshold: f32,
    side: vec3f,
    // All 0 with no pheromone.
    cells: vec3u,
}

fn scent_index(grid: ScentGrid, cell: vec3u) -> u32 {
    return cell.x + grid.cells.x * (cell.y + grid.cells.y * cell.z);
}

fn scent_coords(grid: ScentGrid, index: u32) -> vec3u {
    return vec3u(index, index / grid.cells.x, index / (grid.cells.x * grid.cells.y)) % grid.cells;
}

// From 0 to 1.
fn fear_at(grid: ScentGrid, level: f32) -> f32 {
    return level / (level + grid.threshold);
}
