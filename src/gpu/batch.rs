//! Lets small flocks that are alike share their buffers and their dispatches, since one alone leaves a GPU idle.
//!
//! Each member of a batch is made by the usual code, on a `Gpu` of its own. Its nth buffer is then its share of the
//! batch's nth. The last member is the leader. Its kernels run for all, and those of the others do nothing.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use super::old_mesa::Faults;
use super::pipelines::locked;
use super::{Gpu, Pending, adapter};
use crate::error::Result;
use crate::shaders::{Buffer, Share};

/// Their grids fit in the 128 MiB that any adapter can bind, and their layers in a texture's 256.
pub(crate) const MOST_MEMBERS: u32 = 224;
/// A kernel of a batch reads its uniforms from storage buffers too.
const STORAGE_BUFFERS: u32 = 12;
/// Of any offset at which a buffer is bound.
const ALIGNMENT: u64 = 256;

#[derive(Debug, Default)]
struct Resources {
    /// Each with the bytes from one member's share to the next.
    buffers: Mutex<Vec<(wgpu::Buffer, u64)>>,
    textures: Mutex<Vec<wgpu::TextureView>>,
}

#[derive(Debug)]
pub(super) struct Membership {
    shared: Arc<Resources>,
    index: u32,
    pub members: u32,
    buffers_taken: AtomicUsize,
    textures_taken: AtomicUsize,
}

/// The next of a batch's resources that a member has not yet taken. The first to need one makes it.
fn take_next<T: Clone>(all: &Mutex<Vec<T>>, taken: &AtomicUsize, make: impl FnOnce() -> T) -> T {
    let (mut all, number) = (locked(all), taken.fetch_add(1, Ordering::Relaxed));
    if number == all.len() {
        all.push(make());
    }
    all[number].clone()
}

impl Membership {
    pub fn is_leader(&self) -> bool {
        self.index + 1 == self.members
    }

    /// `make` is given the size of the buffer for the whole batch.
    pub fn buffer<T>(&self, size: u64, make: impl FnOnce(u64) -> wgpu::Buffer) -> Buffer<T> {
        let stride = size.next_multiple_of(ALIGNMENT);
        // One share more, so that a binding that starts within the first still covers a whole one for each member.
        let make = || (make(stride * u64::from(self.members + 1)), stride);
        let (all, shared_stride) = take_next(&self.shared.buffers, &self.buffers_taken, make);
        assert_eq!(stride, shared_stride, "the members of a batch must have buffers of the same sizes");
        let start = stride * u64::from(self.index);
        Buffer::part_of(all, start..start + size)
    }

    /// `make` must give a texture with a layer for each member.
    pub fn texture(&self, make: impl FnOnce() -> wgpu::TextureView) -> wgpu::TextureView {
        take_next(&self.shared.textures, &self.textures_taken, make)
    }

    fn stride_of(&self, buffer: &wgpu::Buffer) -> Option<u64> {
        locked(&self.shared.buffers).iter().find(|(shared, _)| shared == buffer).map(|(_, stride)| *stride)
    }

    /// For one member's resource: how it lies among the others', and the binding that covers them all. `None` if it is
    /// not the batch's.
    pub fn widen<'a>(&self, own: &wgpu::BindingResource<'a>) -> Option<(Share, wgpu::BindingResource<'a>)> {
        let wgpu::BindingResource::Buffer(part) = own else { return Some((Share::Layer, own.clone())) };
        let stride = self.stride_of(part.buffer)?;
        let all = wgpu::BufferBinding { buffer: part.buffer, offset: part.offset % stride, size: None };
        Some((Share::Buffer { size: part.size?.get(), stride }, wgpu::BindingResource::Buffer(all)))
    }
}

impl Gpu {
    /// As [`Gpu::new`], and with the limits that an [`Ensemble`](crate::Ensemble) needs to step small runs together, if
    /// the adapter can meet them.
    pub async fn for_batches(name: Option<&str>) -> Result<Self> {
        let adapter = adapter::choose(&adapter::instance(), name, None).await?;
        let mut limits = adapter::limits(&adapter);
        let needed = STORAGE_BUFFERS + Faults::of(&adapter).extra_buffers();
        if needed <= adapter.limits().max_storage_buffers_per_shader_stage {
            limits.max_storage_buffers_per_shader_stage = needed;
        }
        Self::within(limits, adapter).await
    }

    pub(crate) fn can_batch(&self) -> bool {
        self.device.limits().max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS + self.faults.extra_buffers()
    }

    /// One for each member of a new batch, the leader last.
    pub(crate) fn for_batch(&self, members: u32) -> impl Iterator<Item = Self> {
        let shared = Arc::<Resources>::default();
        (0..members).map(move |index| {
            let [buffers_taken, textures_taken] = Default::default();
            let membership = Membership { shared: shared.clone(), index, members, buffers_taken, textures_taken };
            Self { batch: Some(membership.into()), ..self.clone() }
        })
    }

    pub(crate) fn is_in_batch(&self) -> bool {
        self.batch.is_some()
    }

    /// Asks for the first `count` items of each member's buffer, given that of any one.
    pub(crate) fn request_of_each<T: Pod>(&self, buffer: &Buffer<T>, count: u32) -> Pending<T> {
        let batch = self.batch.as_ref().expect("it is in a batch");
        let stride = batch.stride_of(buffer).expect("the buffer is the batch's");
        let (members, size) = (u64::from(batch.members), u64::from(count) * size_of::<T>() as u64);
        self.request_with(members * size, |encoder, into| {
            for member in 0..members {
                encoder.copy_buffer_to_buffer(buffer, member * stride, into, member * size, size);
            }
        })
    }
}
