//! Lays a grid over the flock and sorts the boids by cell.

use glam::{UVec3, Vec3};

use super::Simulation;
use super::buffers::Buffers;
use crate::error::{Error, Result};
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, Pending, Reach, Scan, Task};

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
        is_too_far: u32,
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
    /// Fails if it reports that the driver left work undone.
    pub fn unless_cut_short(self, gpu: &Gpu) -> Result<Self> {
        if self.cut_short == 0 { Ok(self) } else { Err(super::cut_short(gpu)) }
    }

    /// Where the flock will be if it holds its course.
    pub fn after(self, seconds: f32) -> Self {
        Self { center: self.center + self.velocity * seconds, ..self }
    }
}

/// A survey on its way to the CPU.
pub(crate) struct PendingSurvey {
    gpu: Gpu,
    survey: Pending<Survey>,
    /// `None` if it does not matter how far away a boid is, as before any step.
    too_far: Option<Error>,
}

impl Simulation {
    pub(crate) fn request_survey(&self) -> PendingSurvey {
        let too_far = (self.stops_when_too_far && self.all_steps() > 0).then(|| self.origin.too_far(&self.scene));
        PendingSurvey { gpu: self.gpu.clone(), survey: self.gpu.request(&self.buffers.survey, 1), too_far }
    }
}

impl PendingSurvey {
    /// Fails if it reports that some step was not exact.
    pub fn wait(self) -> Result<Survey> {
        let survey = self.survey.wait()?[0].unless_cut_short(&self.gpu)?;
        self.too_far.filter(|_| survey.is_too_far != 0).map_or(Ok(survey), Err)
    }
}

pub(super) fn grid_buffer(gpu: &Gpu, count: u32) -> wgpu::Buffer {
    // A cell for each boid that the samples stand for, one for each empty block, and one to end the last run.
    let cells = count.next_multiple_of(TALLY_STRIDE) + MAX_BLOCKS + 1;
    gpu.storage::<u32>("grid", (CELLS_OFFSET / 4) as u32 + Scan::padded(cells))
}

pub(crate) struct Scratch {
    tallies: wgpu::Buffer,
    cells: wgpu::Buffer,
    /// The boids' turns in their cells, and once those are spent, their sources.
    turns: wgpu::Buffer,
    arrivals: wgpu::Buffer,
    scan: Scan,
}

impl Scratch {
    pub(super) fn new(gpu: &Gpu, count: u32, grid: &wgpu::Buffer) -> Self {
        Self {
            tallies: gpu.storage::<Tally>("tallies", MAX_BLOCKS),
            cells: gpu.storage::<u32>("cells", count),
            turns: gpu.storage::<u32>("turns", count),
            arrivals: gpu.storage::<u32>("arrivals", count),
            scan: Scan::new(gpu, grid, CELLS_OFFSET),
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        let Self { tallies, cells, turns, arrivals, scan } = self;
        tallies.size() + cells.size() + turns.size() + arrivals.size() + scan.bytes
    }
}

pub(super) fn lay_grid(gpu: &Gpu, buffers: &Buffers, boids: u32, wrap: bool) -> Vec<Task> {
    let Buffers { params, flock, survey, grid, scratch, .. } = buffers;
    let spec = |shader: Shader, entry: &'static str| shader.entry(entry).switch("WRAP", wrap);
    let surveyed = [(0, params), (1, survey), (2, &flock.places), (3, &flock.motions)];
    let tallied = [(0, params), (1, survey), (2, &flock.places), (3, &scratch.tallies)];
    let cells = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: grid, offset: CELLS_OFFSET, size: None });
    vec![
        (Kernel::new(gpu, spec(Shader::Survey, "main"), &surveyed), 1),
        (Kernel::with(gpu, spec(Shader::Blocks, "tally"), &tallied, &[(5, cells)]), boids.div_ceil(TALLY_STRIDE)),
        (Kernel::new(gpu, spec(Shader::Blocks, "lay_out"), &[(1, survey), (3, &scratch.tallies), (4, grid)]), 1),
    ]
}

pub(super) fn sort(gpu: &Gpu, buffers: &Buffers, boids: u32, wrap: bool) -> Vec<Task> {
    let Buffers { params, flock, sorted, survey, grid, .. } = buffers;
    let Scratch { cells, turns, arrivals, scan, .. } = &buffers.scratch;
    let spec = |entry: &'static str| Shader::Sort.entry(entry).switch("WRAP", wrap);
    let task = |entry: &'static str, bound: &[(u32, &wgpu::Buffer)]| (Kernel::new(gpu, spec(entry), bound), boids);
    let gathered = [&[(0, params), (7, turns), (8, survey)][..], &flock.bindings()].concat();

    let count = task("count", &[(0, params), (1, survey), (2, grid), (4, cells), (5, turns), (20, &flock.places)]);
    let scatter = task("scatter", &[(0, params), (3, grid), (4, cells), (5, turns), (6, arrivals)]);
    let ranked = [(0, params), (3, grid), (4, cells), (6, arrivals), (7, turns), (8, survey)];
    let rank = (Kernel::new(gpu, spec("rank").searching(Reach::Cell), &ranked), boids);
    let gather = (Kernel::with(gpu, spec("gather"), &gathered, &sorted.writing()), boids);
    [&[count][..], &scan.tasks, &[scatter, rank, gather], &super::extras::gather(gpu, buffers, turns)].concat()
}

#[test]
fn the_grid_is_sized_as_the_shaders_assume() {
    use crate::gpu::shaders::tests::constant;
    assert_eq!(["MAX_BLOCKS", "TALLY_STRIDE"].map(|name| constant(Shader::Blocks, name)), [MAX_BLOCKS, TALLY_STRIDE]);
}
