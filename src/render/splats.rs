//! Draws the splats by compute, when there are enough of them to gain by it.

use glam::UVec4;

use super::cull::Cull;
use super::layers::Layers;
use super::size::Size;
use crate::flock::Flock;
use crate::gpu::{Dispatch, Kernel, PipelineSpec};
use crate::scene::Level;
use crate::shaders::render::sum_splats::{self, MULTISAMPLED};
use crate::shaders::render::view::{self, View};
use crate::shaders::{BindingSet, Buffer};

/// With more pixels than this for each boid, clearing and reading the sums costs more than the triangles would.
const MOST_PIXELS_PER_BOID: u64 = 64;

/// Otherwise each splat is a triangle in the foreground layer, which covers the same.
pub(super) fn are_summed(flock: &Flock, size: Size) -> bool {
    let (look, pixels) = (&flock.scene.look, u64::from(size.width) * u64::from(size.height));
    let fits = pixels * size_of::<UVec4>() as u64 <= flock.gpu.device.limits().max_storage_buffer_binding_size;
    // The sums are laid over all of the layer, but lines belong over the splats.
    let has_lines = flock.trails.is_some() || look.highlight.is_some();
    // At a fixed level, a splat can be far too large for one thread.
    look.level == Level::Auto && !has_lines && fits && pixels <= MOST_PIXELS_PER_BOID * u64::from(flock.slots())
}

/// Adds the splats to the layers' sums, if they have any. It must run after the foreground layer, whose depth hides splats.
pub(super) fn adding(flock: &Flock, view: &Buffer<View>, cull: &Cull, layers: &Layers) -> Option<Dispatch> {
    let sums = layers.splat_sums.as_ref()?;
    let Cull { placements, instance_data, bin_starts, .. } = cull;
    let is_multisampled = layers.depth.texture().sample_count() > 1;
    let (depth, multisampled_depth) =
        if is_multisampled { (&sums.unused_depth, &layers.depth) } else { (&layers.depth, &sums.unused_depth) };
    let own = sum_splats::Bindings {
        placements,
        instance_data,
        bin_starts,
        sums: &sums.buffer.cast(),
        depth,
        multisampled_depth,
    };
    let spec = PipelineSpec::from(sum_splats::MAIN).switch(MULTISAMPLED, is_multisampled);
    let kernel = Kernel::new(&flock.gpu, spec, &BindingSet::from(own).with(view::Bindings { view }));
    Some(kernel.on(flock.slots()))
}
