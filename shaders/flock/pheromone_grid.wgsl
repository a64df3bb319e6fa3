// The grid that holds the pheromone.

struct PheromoneGrid {
    origin: vec3f,
    // The level at which fear is a half.
    threshold: f32,
    // The size of a cell.
    side: vec3f,
    // All 0 with no pheromone.
    cells: vec3u,
}

fn pheromone_index(grid: PheromoneGrid, cell: vec3u) -> u32 {
    return cell.x + grid.cells.x * (cell.y + grid.cells.y * cell.z);
}

fn pheromone_coords(grid: PheromoneGrid, index: u32) -> vec3u {
    return vec3u(index, index / grid.cells.x, index / (grid.cells.x * grid.cells.y)) % grid.cells;
}

// How much a level of pheromone frightens a boid, from 0 to 1.
fn fear_at(grid: PheromoneGrid, level: f32) -> f32 {
    return level / (level + grid.threshold);
}
