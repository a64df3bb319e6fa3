//! Copies buffers back to the CPU.

use std::marker::PhantomData;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use bytemuck::Pod;

use super::{CAN_WAIT, Gpu, old_mesa};
use crate::error::Result;
use crate::shaders::Buffer;

type Mapped = Receiver<std::result::Result<(), wgpu::BufferAsyncError>>;

/// Each staging buffer ends with this many bytes more, for a copy of `Gpu::loop_flag`.
const FLAG_BYTES: u64 = size_of::<u32>() as u64;

impl Gpu {
    /// The first `count` items of a buffer. Blocks until the GPU has done all that it was given.
    pub(crate) fn read<T: Pod>(&self, buffer: &Buffer<T>, count: u32) -> Result<Vec<T>> {
        self.request(buffer, count).wait()
    }

    /// `read` for code that also runs in a browser.
    pub(crate) async fn read_async<T: Pod>(&self, buffer: &Buffer<T>, count: u32) -> Result<Vec<T>> {
        let pending = self.request(buffer, count);
        self.finished().await?;
        pending.wait()
    }

    /// Asks for the first `count` items of a buffer, as they will be after the work submitted so far.
    pub(crate) fn request<T: Pod>(&self, buffer: &Buffer<T>, count: u32) -> Pending<T> {
        let size = u64::from(count) * size_of::<T>() as u64;
        self.request_with(size, |encoder, into| encoder.copy_buffer_to_buffer(buffer, buffer.offset(), into, 0, size))
    }

    /// `request` for every byte of a buffer.
    pub(crate) fn request_all(&self, buffer: &Buffer<u8>) -> Pending<u8> {
        let size = buffer.size();
        self.request_with(size, |encoder, into| encoder.copy_buffer_to_buffer(buffer, 0, into, 0, size))
    }

    /// Asks for the `size` bytes that `copy` puts at the start of a buffer.
    pub(crate) fn request_with<T: Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Pending<T> {
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size + FLAG_BYTES,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let submission = self.submit(|encoder| {
            if size > 0 {
                copy(encoder, &staging);
            }
            if let Some(flag) = &self.loop_flag {
                encoder.copy_buffer_to_buffer(flag, 0, &staging, size, FLAG_BYTES);
            }
        });
        let (sender, mapped) = channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Pending { gpu: self.clone(), submission, staging, mapped, item: PhantomData }
    }
}

/// A copy on its way to the CPU. Any thread can wait for it.
pub(crate) struct Pending<T> {
    gpu: Gpu,
    submission: wgpu::SubmissionIndex,
    staging: wgpu::Buffer,
    mapped: Mapped,
    item: PhantomData<T>,
}

impl<T: Pod> Pending<T> {
    /// Does not wait for work that was submitted later.
    pub fn wait(self) -> Result<Vec<T>> {
        let gpu = &self.gpu;
        gpu.wait(Some(self.submission.clone()))?;
        let answer = if CAN_WAIT { self.mapped.recv().ok() } else { self.mapped.try_recv().ok() };
        answer.ok_or_else(|| gpu.failed("a copy from it did not come"))?.map_err(|error| gpu.failed(error))?;
        self.mapped_items()
    }

    /// The copy if it has come, and never waits. Once it has given the copy, it must not be asked again.
    pub fn poll(&self) -> Result<Option<Vec<T>>> {
        self.gpu.poll(wgpu::PollType::Poll)?;
        if matches!(self.mapped.try_recv(), Err(TryRecvError::Empty)) {
            Ok(None)
        } else {
            self.mapped_items().map(Some)
        }
    }

    fn mapped_items(&self) -> Result<Vec<T>> {
        let bytes = self.staging.get_mapped_range(..).map_err(|error| self.gpu.failed(error))?;
        let (items, flag) = bytes.split_at(bytes.len() - FLAG_BYTES as usize);
        if flag.iter().any(|byte| *byte != 0) {
            return Err(self.gpu.failed(old_mesa::LOOPS_WERE_CUT));
        }
        Ok(bytemuck::pod_collect_to_vec(items))
    }
}

/// Reads one small struct again and again without ever blocking, so each value is a frame or two old.
pub(crate) struct Poller<T>(Option<Pending<T>>);

impl<T> Default for Poller<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Pod> Poller<T> {
    pub fn is_pending(&self) -> bool {
        self.0.is_some()
    }

    /// Asks for the buffer as it will be after the work submitted so far. Any answer still on its way is dropped.
    pub fn request(&mut self, gpu: &Gpu, buffer: &Buffer<T>) {
        self.0 = Some(gpu.request(buffer, 1));
    }

    /// The answer, if it has come.
    pub fn answer(&mut self) -> Result<Option<T>> {
        let Some(pending) = self.0.take() else { return Ok(None) };
        let items = pending.poll()?;
        self.0 = items.is_none().then_some(pending);
        Ok(items.and_then(|mut items| items.pop()))
    }
}
