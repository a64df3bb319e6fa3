//! Draws the splats by compute, when there are enough of them to gain by it.

use glam::UVec4;

use super::cull::Cull;
use super::layers::{DEPTH, texture};
use super::size::Size;
use crate::flock::Flock;
use crate::gpu::{Dispatch, Kernel, PipelineSpec, dispatch_all};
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

/// The sums of one picture's splats, and the kernel that adds to them.
pub(super) struct SplatSums {
    pub buffer: Buffer<UVec4>,
    adding: Dispatch,
}

impl SplatSums {
    /// `depth` is the foreground layer's, which hides splats.
    pub fn new(flock: &Flock, view: &Buffer<View>, cull: &Cull, depth: &wgpu::TextureView) -> Self {
        let (gpu, Cull { placements, instance_data, bin_starts, .. }) = (&flock.gpu, cull);
        let buffer = gpu.storage("splat sums", depth.texture().width() * depth.texture().height());
        // The kernel binds a depth texture with multisampling and one without, and reads only one of them.
        let is_multisampled = depth.texture().sample_count() > 1;
        let (one_pixel, other_samples) = (Size { width: 1, height: 1 }, if is_multisampled { 1 } else { 4 });
        let unused = &texture(gpu, one_pixel, DEPTH, other_samples, wgpu::TextureUsages::TEXTURE_BINDING);
        let (depth, multisampled_depth) = if is_multisampled { (unused, depth) } else { (depth, unused) };
        let sums = &buffer.cast();
        let own = sum_splats::Bindings { placements, instance_data, bin_starts, sums, depth, multisampled_depth };
        let spec = PipelineSpec::from(sum_splats::MAIN).switch(MULTISAMPLED, is_multisampled);
        let kernel = Kernel::new(gpu, spec, &BindingSet::from(own).with(view::Bindings { view }));
        Self { buffer, adding: kernel.on(flock.slots()) }
    }

    /// It must come after the foreground layer.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.buffer, 0, None);
        dispatch_all(&mut encoder.begin_compute_pass(&Default::default()), [&self.adding]);
    }
}
