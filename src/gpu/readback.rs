//! Copies buffers back to the CPU.

use std::marker::PhantomData;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use bytemuck::Pod;

use super::Gpu;
use crate::error::Result;

type Mapped = Receiver<std::result::Result<(), wgpu::BufferAsyncError>>;

impl Gpu {
    /// The first `count` items of a buffer. Blocks until the GPU has done all that it was given.
    pub(crate) fn read<T: Pod>(&self, buffer: &wgpu::Buffer, count: u32) -> Result<Vec<T>> {
        let size = u64::from(count) * size_of::<T>() as u64;
        self.read_with(size, |encoder, staging| encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, size))
    }

    /// What `copy` puts into a buffer of `size` bytes. Blocks like `read`.
    pub(crate) fn read_with<T: Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<T>> {
        if size == 0 {
            return self.wait(None).map(|()| Vec::new());
        }
        let staging = self.staging(size);
        self.submit(|encoder| copy(encoder, &staging));
        let mapped = map(&staging);
        self.wait(None)?;
        mapped.recv().map_err(|error| self.failed(error))?.map_err(|error| self.failed(error))?;
        self.take(&staging)
    }

    fn staging(&self, size: u64) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    fn take<T: Pod>(&self, staging: &wgpu::Buffer) -> Result<Vec<T>> {
        let items = bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).map_err(|error| self.failed(error))?);
        staging.unmap();
        Ok(items)
    }
}

fn map(staging: &wgpu::Buffer) -> Mapped {
    let (sender, receiver) = channel();
    staging.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
    receiver
}

/// Reads one small struct again and again without ever blocking, so each value is a frame or two old.
pub(crate) struct Peek<T> {
    staging: wgpu::Buffer,
    pending: Option<Mapped>,
    item: PhantomData<T>,
}

impl<T: Pod> Peek<T> {
    pub fn new(gpu: &Gpu) -> Self {
        Self { staging: gpu.staging(size_of::<T>() as u64), pending: None, item: PhantomData }
    }

    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Asks for the buffer as it will be after the work submitted so far. No answer may be pending.
    pub fn request(&mut self, gpu: &Gpu, buffer: &wgpu::Buffer) {
        gpu.submit(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, &self.staging, 0, self.staging.size()));
        self.pending = Some(map(&self.staging));
    }

    /// The answer, if it has come.
    pub fn answer(&mut self, gpu: &Gpu) -> Result<Option<T>> {
        gpu.poll(wgpu::PollType::Poll)?;
        match self.pending.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => Ok(None),
            Some(_) => {
                self.pending = None;
                Ok(gpu.take(&self.staging)?.pop())
            }
        }
    }
}
