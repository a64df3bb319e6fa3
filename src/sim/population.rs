//! Deaths and births. They happen on the GPU, so in a run that has them, only the GPU knows the count.

use std::mem::offset_of;

use super::Simulation;
use super::buffers::Buffers;
use super::params::Params;
use super::state::Hunt;
use crate::error::Result;
use crate::gpu::shaders::Shader;
use crate::gpu::{Gpu, Kernel, Scan, Task};

pub(super) const BYTES_PER_BOID: u64 = 12;

pub(super) fn tasks(gpu: &Gpu, buffers: &Buffers, wrap: bool) -> Vec<Task> {
    let (slots, [places, motions, poses, memories]) = (buffers.slots(), buffers.flock.bindings());
    let ranks = gpu.storage::<u32>("ranks", Scan::padded(2 * slots.max(1) + 1));
    let (holes, caught) = (gpu.storage::<u32>("holes", slots), gpu.storage::<u32>("caught", 1));
    let task = |entry: &'static str, bound: &[(u32, &wgpu::Buffer)], threads: u32| {
        (
            Kernel::new(gpu, Shader::Population.entry(entry).switch("WRAP", wrap), &[bound, &[(1, &ranks)]].concat()),
            threads,
        )
    };
    let (params, hunt, lives) = ((0, &buffers.params), (4, &buffers.hunt), (24, &buffers.lives.newest));
    let mut tasks = vec![task("mark", &[params, (3, &caught), hunt, places, motions, lives], slots)];
    tasks.extend(Scan::new(gpu, &ranks, 0).tasks);
    let moved = [params, (2, &holes), hunt, places, motions, poses, memories, lives, (25, &buffers.bands.newest)];
    tasks.extend([
        task("list_holes", &[params, (2, &holes)], slots),
        task("settle", &moved, slots),
        task("close", &[(2, &holes), (3, &caught), (5, &buffers.hunt), (6, &buffers.params)], 1),
    ]);
    tasks
}

impl Simulation {
    /// The number of boids now, which eating and evolution change. In a run with those, it waits for the GPU.
    pub fn count(&self) -> Result<u32> {
        Ok(if self.is_mortal { self.ledger()?.count } else { self.scene.count() })
    }

    pub(super) fn ledger(&self) -> Result<Hunt> {
        Ok(self.gpu.read(&self.buffers.hunt, 1)?[0])
    }

    /// Tells the GPU of the boids that the CPU has just put there.
    pub(super) fn enroll(&self, count: u32) {
        let next_id = u32::try_from(self.roll.next_id).unwrap_or(u32::MAX);
        self.gpu.write_at(&self.buffers.params, offset_of!(Params, count) / 4, &[count]);
        self.gpu.write_at(&self.buffers.hunt, offset_of!(Hunt, count) / 4, &[count, next_id]);
    }

    /// Gives genes and energy to the boids that have none, if they evolve.
    pub(super) fn endow(&mut self) {
        if self.scene.evolution.enabled {
            let Buffers { params, flock, lives, .. } = &self.buffers;
            let bound = [(0, params), (20, &flock.places), (24, &lives.newest)];
            let kernel = Kernel::new(&self.gpu, Shader::Population.entry("endow"), &bound);
            self.gpu.compute(|pass| kernel.dispatch(pass, self.buffers.slots()));
            self.indexed = super::Indexed::None;
        }
    }
}
