//! Fades the flock around a highlighted boid and its neighbors.

use super::cull::Cull;
use crate::flock::Flock;
use crate::gpu::Kernel;
use crate::measure::Inspector;
use crate::shaders::Buffer;
use crate::shaders::render::view::{self, View};
use crate::shaders::render::{bins, dimming};

/// It must come after `Cull::record`.
pub(super) fn record(
    encoder: &mut wgpu::CommandEncoder,
    flock: &Flock,
    view: &Buffer<View>,
    Cull { members, counts, placements, instance_data, .. }: &Cull,
    Inspector { inspection, neighbors }: &Inspector,
) {
    let bindings = (flock.buffers.bindings())
        .with(view::Bindings { view })
        .with(bins::Bindings { members, counts })
        .with(dimming::Bindings { inspection, neighbors, placements, instance_data });
    let kernel = Kernel::new(&flock.gpu, dimming::MAIN, &bindings);
    kernel.dispatch(&mut encoder.begin_compute_pass(&Default::default()), flock.slots());
}
