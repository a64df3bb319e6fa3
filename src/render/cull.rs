//! Lists the animals in the picture by level of detail, on the GPU.

use super::cast::{Cast, Draw, HUNTER_BIN};
use super::lit;
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, Kernel, Scan};
use crate::scene::MAX_PREDATORS;
use crate::sim::{Flock, Simulation};

/// The kernels that read the flock.
struct Passes {
    classify: Kernel,
    list: Kernel,
    dress: Kernel,
}

pub(super) struct Cull {
    pub spots: wgpu::Buffer,
    pub traits: wgpu::Buffer,
    pub bin_starts: wgpu::Buffer,
    pub draws: wgpu::Buffer,
    members: wgpu::Buffer,
    counts: wgpu::Buffer,
    scan: Scan,
    finish: Kernel,
    between_steps: Passes,
    /// For when the earlier state has been overwritten by a sort.
    at_step: Passes,
}

impl Cull {
    pub fn new(gpu: &Gpu, simulation: &Simulation, view: &wgpu::Buffer, cast: &Cast) -> Self {
        let (scene, state) = (simulation.scene(), &simulation.buffers);
        let words = cast.bin_count() * scene.count().div_ceil(32);
        let members = gpu.storage::<u32>("bin members", words);
        let counts = gpu.storage::<u32>("bin counts", Scan::padded(words + 1));
        let spots = gpu.storage::<[f32; 4]>("spots", scene.count() + MAX_PREDATORS as u32);
        let traits = gpu.storage::<[u32; 4]>("traits", scene.count() + MAX_PREDATORS as u32);
        let bin_starts = gpu.storage::<u32>("bin starts", HUNTER_BIN + 1);
        let draws = gpu.buffer::<Draw>("draws", cast.bin_count(), wgpu::BufferUsages::INDIRECT);
        gpu.write(&draws, &cast.boids);

        let kernel = |entry: &'static str, buffers: &[&[(u32, &wgpu::Buffer)]]| {
            Kernel::new(gpu, lit(Shader::Cull.entry(entry), scene.look.backdrop), &buffers.concat())
        };
        let bins = [(0, view), (1, &members), (2, &counts)];
        let figures = [(3, &spots), (4, &traits)];
        let passes = |later: &Flock| {
            let (earlier, later) = (state.sorted.at(10), later.at(20));
            Passes {
                classify: kernel("classify", &[&bins, &earlier[..1], &later[..2]]),
                list: kernel("list", &[&bins, &figures, &earlier[..1], &later[..2]]),
                dress: kernel("dress", &[&[(0, view), (6, &bin_starts)], &figures, &earlier[1..], &later[1..]]),
            }
        };
        let finished =
            [(0, view), (2, &counts), (5, &draws), (6, &bin_starts), (7, &state.earlier_hunt), (8, &state.hunt)];
        Self {
            finish: kernel("finish", &[&finished, &figures]),
            between_steps: passes(&state.flock),
            at_step: passes(&state.sorted),
            scan: Scan::new(gpu, &counts, 0),
            spots,
            traits,
            bin_starts,
            draws,
            members,
            counts,
        }
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, simulation: &Simulation) {
        let passes = if simulation.is_sorted() { &self.at_step } else { &self.between_steps };
        let count = simulation.scene().count();
        encoder.clear_buffer(&self.members, 0, None);
        encoder.clear_buffer(&self.counts, 0, None);
        let pass = &mut encoder.begin_compute_pass(&Default::default());
        passes.classify.dispatch(pass, count);
        self.scan.dispatch(pass);
        self.finish.dispatch(pass, 1);
        passes.list.dispatch(pass, count);
        passes.dress.dispatch(pass, count);
    }
}
