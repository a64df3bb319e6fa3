//! Lets the boids of a species out over time. The GPU counts how many of each are still waiting.

use crate::error::Result;
use crate::flock::{Buffers, Extra, Flock};
use crate::gpu::Kernel;
use crate::scene::{Scene, Start};
use crate::search::Task;
use crate::shaders::EntryPoint;
use crate::shaders::sim::sources::{self, CLEAR_EXTRA, RELEASE, UPDATE_COUNTS};

/// For each species, how many wait in its source at the start of a run.
pub(super) fn waiting_at_start(scene: &Scene) -> Vec<u32> {
    scene.species.iter().map(|species| if species.start == Start::Source { species.count } else { 0 }).collect()
}

/// For each species, how many still wait. In a scene with a source, it waits for the GPU.
pub(super) fn read_waiting(flock: &Flock) -> Result<Vec<u32>> {
    if !flock.scene.has_sources() {
        return Ok(vec![0; flock.scene.species.len()]);
    }
    let waiting = flock.gpu.read(&flock.buffers.waiting, flock.scene.species.len() as u32)?;
    // A checkpoint may claim any number.
    Ok(waiting.into_iter().zip(flock.scene.counts()).map(|(waiting, count)| waiting.min(count)).collect())
}

/// Empty for a scene with no source.
pub(super) fn release_tasks(flock: &Flock) -> Vec<Task> {
    if !flock.scene.has_sources() {
        return Vec::new();
    }
    let Buffers { params, waiting, lives, .. } = &flock.buffers;
    let task = |entry: EntryPoint, extra: &Extra, threads: u32| {
        let own = sources::Bindings { waiting, extra: &extra.newest, writable_params: params };
        Kernel::new(&flock.gpu, flock.variant().of(entry), &flock.bindings().with(own)).on(threads).into()
    };
    let mut tasks: Vec<Task> = flock.buffers.extras().map(|extra| task(CLEAR_EXTRA, extra, flock.slots())).collect();
    tasks.extend([task(RELEASE, lives, flock.slots()), task(UPDATE_COUNTS, lives, 1)]);
    tasks
}
