//! Lays a grid over the flock and sorts the boids by cell.

use glam::{UVec3, Vec3};

use super::buffers::Buffers;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, Scan};

const MAX_BLOCKS: u32 = 16_384;
const TALLY_STRIDE: u32 = 32;
/// The grid's buffer holds the blocks, and then the cells.
const CELLS_OFFSET: u64 = MAX_BLOCKS as u64 * size_of::<Block>() as u64;

shared_structs! {
    Blocks;
    Survey {
        origin: Vec3,
        block_count: u32,
        scale: Vec3,
        cut_short: u32,
        blocks: UVec3,
        _blocks: u32,
        center: Vec3,
        _center: u32,
        velocity: Vec3,
        _velocity: u32,
        spread: Vec3,
        _spread: u32,
    }
    Block {
        origin: Vec3,
        first_cell: u32,
        scale: Vec3,
        cells: u32,
    }
    Tally {
        samples: u32,
        lows: UVec3,
        highs: UVec3,
    }
}

impl Survey {
    /// Where the flock will be if it holds its course.
    pub fn after(self, seconds: f32) -> Self {
        Self { center: self.center + self.velocity * seconds, ..self }
    }
}

pub(super) fn grid_buffer(gpu: &Gpu, count: u32) -> wgpu::Buffer {
    // A cell for each boid that the samples stand for, one for each empty block, and one to end the last run.
    let cells = count.next_multiple_of(TALLY_STRIDE) + MAX_BLOCKS + 1;
    gpu.storage::<u32>("grid", (CELLS_OFFSET / 4) as u32 + Scan::padded(cells))
}

pub(crate) struct Scratch {
    tallies: wgpu::Buffer,
    keys: wgpu::Buffer,
    arrivals: wgpu::Buffer,
    sources: wgpu::Buffer,
}

impl Scratch {
    pub(super) fn new(gpu: &Gpu, count: u32) -> Self {
        Self {
            tallies: gpu.storage::<Tally>("tallies", MAX_BLOCKS),
            keys: gpu.storage::<[u32; 2]>("keys", count),
            arrivals: gpu.storage::<u32>("arrivals", count),
            sources: gpu.storage::<u32>("sources", count),
        }
    }
}

pub(super) struct Sort {
    survey: Kernel,
    tally: Kernel,
    lay_out: Kernel,
    count: Kernel,
    scan: Scan,
    scatter: Kernel,
    rank: Kernel,
    gather: Kernel,
    grid: wgpu::Buffer,
}

impl Sort {
    pub fn new(gpu: &Gpu, buffers: &Buffers, wrap: bool) -> Self {
        let Buffers { params, flock, sorted, survey, grid, .. } = buffers;
        let Scratch { tallies, keys, arrivals, sources } = &buffers.scratch;
        let kernel = |shader: Shader, entry: &'static str, buffers: &[(u32, &wgpu::Buffer)]| {
            Kernel::new(gpu, shader.entry(entry).switch("WRAP", wrap), buffers)
        };
        let gathered = [[(0, params), (6, sources), (7, survey)], flock.at(10), sorted.at(20)];
        Self {
            survey: kernel(
                Shader::Survey,
                "main",
                &[(0, params), (1, survey), (2, &flock.places), (3, &flock.motions)],
            ),
            tally: kernel(Shader::Blocks, "tally", &[(0, params), (1, survey), (2, &flock.places), (3, tallies)]),
            lay_out: kernel(Shader::Blocks, "lay_out", &[(1, survey), (3, tallies), (4, grid)]),
            count: kernel(
                Shader::Sort,
                "count",
                &[(0, params), (1, survey), (2, grid), (4, keys), (10, &flock.places)],
            ),
            scan: Scan::new(gpu, grid, CELLS_OFFSET),
            scatter: kernel(Shader::Sort, "scatter", &[(0, params), (3, grid), (4, keys), (5, arrivals)]),
            rank: kernel(
                Shader::Sort,
                "rank",
                &[(0, params), (3, grid), (4, keys), (5, arrivals), (6, sources), (7, survey)],
            ),
            gather: kernel(Shader::Sort, "gather", gathered.as_flattened()),
            grid: grid.clone(),
        }
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, boids: u32) {
        encoder.clear_buffer(&self.grid, CELLS_OFFSET, None);
        let pass = &mut encoder.begin_compute_pass(&Default::default());
        self.survey.dispatch(pass, 1);
        self.tally.dispatch(pass, boids.div_ceil(TALLY_STRIDE));
        self.lay_out.dispatch(pass, 1);
        self.count.dispatch(pass, boids);
        self.scan.dispatch(pass);
        self.scatter.dispatch(pass, boids);
        self.rank.dispatch(pass, boids);
        self.gather.dispatch(pass, boids);
    }
}

#[test]
fn the_grid_is_sized_as_the_shaders_assume() {
    use crate::gpu::shaders::tests::constant;
    assert_eq!(["MAX_BLOCKS", "TALLY_STRIDE"].map(|name| constant(Shader::Blocks, name)), [MAX_BLOCKS, TALLY_STRIDE]);
}
