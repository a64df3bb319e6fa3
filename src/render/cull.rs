//! Prepares the animals for drawing, on the GPU: culls them, lists them by species and level of detail, and poses them.

use glam::{UVec4, Vec4};

use super::meshes::Meshes;
use super::style::Style;
use crate::flock::Flock;
use crate::gpu::{Dispatch, Kernel, Scan, dispatch_all};
use crate::scene::{Backdrop, ColorBy};
use crate::shaders::flock::boid::MAX_PREDATORS;
use crate::shaders::render::cull::{self, Draw};
use crate::shaders::render::instance::PREDATOR_BIN;
use crate::shaders::render::near_shadow::{self, NEAR_CELLS, NEAR_SLICES};
use crate::shaders::render::shadow::{self, SHADOW_CELLS};
use crate::shaders::render::view::{self, View};
use crate::shaders::render::{bins, color_values};
use crate::shaders::{BindingSet, Buffer, EntryPoint};

/// cull.wgsl and bins.wgsl in shaders/render/ say what each buffer holds.
pub(super) struct Cull {
    pub members: Buffer<u32>,
    pub counts: Buffer<u32>,
    pub placements: Buffer<Vec4>,
    pub instance_data: Buffer<UVec4>,
    pub bin_starts: Buffer<u32>,
    pub draws: Buffer<Draw>,
    pub color_values: Buffer<u32>,
    near_shadow: Buffer<u32>,
    /// The buffers that the kernels add to, which must start each frame at zero.
    counters: Vec<Buffer<u32>>,
    dispatches: Vec<Dispatch>,
}

/// The kernel that works out the number that each boid is colored by, if that takes one.
fn color_kernel(color_by: ColorBy) -> Option<EntryPoint> {
    match color_by {
        ColorBy::Fear => Some(color_values::FEAR),
        ColorBy::Leader => Some(color_values::LEADER),
        ColorBy::Flee => Some(color_values::FLEE),
        _ => None,
    }
}

fn near_shadow_bindings(buffer: &Buffer<u32>) -> BindingSet<'_> {
    near_shadow::Bindings { added_near_shadow: buffer, near_shadow: buffer }.into()
}

impl Cull {
    pub fn new(flock: &Flock, style: Style, view: &Buffer<View>, meshes: &Meshes) -> Self {
        let (gpu, slots, color_by) = (&flock.gpu, flock.slots(), flock.scene.look.color_by);
        let words = meshes.bin_count() * slots.div_ceil(32);
        let members = gpu.storage("bin members", words);
        let counts = gpu.storage("bin counts", Scan::padded(words + 1));
        let placements = gpu.storage("placements", slots + MAX_PREDATORS);
        let instance_data = gpu.storage("instance data", slots + MAX_PREDATORS);
        let last_bin = PREDATOR_BIN + meshes.predators.len() as u32;
        let bin_starts = gpu.storage("bin starts", last_bin + 1);
        let draws = gpu.buffer("draws", last_bin, wgpu::BufferUsages::INDIRECT);
        let shadow = gpu.storage("shadow", SHADOW_CELLS.pow(3));
        let near_cells = if style.has_near_shadows() { NEAR_CELLS.pow(2) * NEAR_SLICES } else { 0 };
        let near_shadow = gpu.storage("near shadow", near_cells);
        let has_color_values = color_by == ColorBy::Group || color_kernel(color_by).is_some();
        let color_values = gpu.storage("color values", if has_color_values { slots } else { 0 });
        gpu.write(&draws, &meshes.boids);
        gpu.write(&draws.skip(PREDATOR_BIN), &meshes.predators);

        let bindings = (flock.buffers.bindings())
            .with(view::Bindings { view })
            .with(shadow::Bindings { added_shadow: &shadow, shadow: &shadow })
            .with(near_shadow_bindings(&near_shadow))
            .with(color_values::Bindings { color_values: &color_values })
            .with(bins::Bindings { members: &members, counts: &counts })
            .with(cull::Bindings {
                placements: &placements,
                instance_data: &instance_data,
                draws: &draws,
                bin_starts: &bin_starts,
                color_values: &color_values,
            });
        let kernel =
            |entry: EntryPoint| Kernel::new(gpu, meshes.with_switches(style.with_light(entry.into())), &bindings);
        let mut counters = vec![members.clone(), counts.clone(), near_shadow.clone()];
        let mut dispatches = Vec::from_iter(color_kernel(color_by).map(|entry| kernel(entry).on(slots)));
        dispatches.push(kernel(cull::CLASSIFY).on(slots));
        if style.backdrop == Backdrop::Water {
            counters.push(shadow.clone());
            dispatches.push(kernel(shadow::SUM_SHADOW).on(SHADOW_CELLS.pow(2)));
        }
        dispatches.extend(Scan::new(gpu, &counts).dispatches);
        dispatches.push(kernel(cull::WRITE_DRAWS_AND_PREDATORS).on(1));
        dispatches.push(kernel(cull::LIST).on(slots));
        dispatches.push(kernel(cull::POSE_INSTANCES).on(slots));
        Self {
            members,
            counts,
            placements,
            instance_data,
            bin_starts,
            draws,
            color_values,
            near_shadow,
            counters,
            dispatches,
        }
    }

    pub fn near_shadow_bindings(&self) -> BindingSet<'_> {
        near_shadow_bindings(&self.near_shadow)
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        for counter in &self.counters {
            encoder.clear_buffer(counter, 0, None);
        }
        dispatch_all(&mut encoder.begin_compute_pass(&Default::default()), &self.dispatches);
    }
}
