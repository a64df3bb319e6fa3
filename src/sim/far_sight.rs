//! The kernels of far sight, and the steps at which they run.

use crate::flock::Flock;
use crate::gpu::Kernel;
use crate::search::Task;
use crate::shaders::flock::params::{COARSE, FINE};
use crate::shaders::sim::far_sight::{cells, count, look, survey};

/// Seconds from one look to the next.
const LOOK_INTERVAL: f64 = 0.1;

pub(super) struct FarSightKernels {
    coarse: Vec<Task>,
    fine: Vec<Task>,
    /// For a step with no look. It brings each boid's last sight into the order that the step has left the boids in.
    keep: Task,
}

impl FarSightKernels {
    pub fn new(flock: &Flock) -> Self {
        let sights = &flock.buffers.sights;
        let keep = sights.store(&flock.gpu, &sights.sorted, &flock.buffers.bindings()).into();
        Self { coarse: look_at(flock, COARSE), fine: look_at(flock, FINE), keep }
    }

    /// For the step that the flock is taking, once its boids have moved.
    pub fn tasks(&self, flock: &Flock) -> Vec<Task> {
        let interval = flock.scene.steps_in(LOOK_INTERVAL).max(1);
        if !flock.clock.total_steps().is_multiple_of(interval) {
            vec![self.keep.clone()]
        } else if flock.scene.needs_fine_sight() {
            [&self.coarse[..], &self.fine].concat()
        } else {
            self.coarse.clone()
        }
    }
}

fn look_at(flock: &Flock, level: u32) -> Vec<Task> {
    let (gpu, slots, grid) = (&flock.gpu, flock.slots(), &flock.buffers.sight_cells);
    let level = &gpu.constant("level", cells::Level { index: level, ..Default::default() });
    let (first_views, second_views, sights) =
        (&grid.first_views, &grid.second_views, &flock.buffers.sights.newest.cast());
    let bindings = flock.buffers.bindings().with(grid.bindings(level));
    let bindings = bindings.with(survey::Bindings { first_views, second_views });
    let bindings = bindings.with(look::Bindings { first_views, second_views, sights });
    let kernels = [
        (count::FILL, slots.div_ceil(count::BOIDS_PER_THREAD)),
        (survey::MAIN, slots),
        (count::EMPTY, slots),
        (look::MAIN, slots),
    ];
    kernels.map(|(entry, threads)| Kernel::new(gpu, flock.variant().of(entry), &bindings).on(threads).into()).into()
}
