//! Copies buffers back to the CPU.

use std::marker::PhantomData;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use bytemuck::Pod;

use super::{CAN_WAIT, Gpu};
use crate::error::Result;

type Mapped = Receiver<std::result::Result<(), wgpu::BufferAsyncError>>;

impl Gpu {
    /// The first `count` items of a buffer. Blocks until the GPU has done all that it was given.
    pub(crate) fn read<T: Pod>(&self, buffer: &wgpu::Buffer, count: u32) -> Result<Vec<T>> {
        self.request(buffer, count).wait()
    }

    /// `read` for what also runs in a browser.
    pub(crate) async fn read_async<T: Pod>(&self, buffer: &wgpu::Buffer, count: u32) -> Result<Vec<T>> {
        let pending = self.request(buffer, count);
        self.finished().await?;
        pending.wait()
    }

    /// Asks for the first `count` items of a buffer, as they will be after the work submitted so far.
    pub(crate) fn request<T: Pod>(&self, buffer: &wgpu::Buffer, count: u32) -> Pending<T> {
        let size = u64::from(count) * size_of::<T>() as u64;
        self.request_with(size, |encoder, staging| encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, size))
    }

    /// Asks for what `copy` puts into a buffer of `size` bytes.
    pub(crate) fn request_with<T: Pod>(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Pending<T> {
        let staging = (size > 0).then(|| self.staging(size));
        let submission = self.submit(|encoder| staging.as_ref().map_or((), |staging| copy(encoder, staging)));
        let copy = staging.map(|staging| (map(&staging), staging));
        Pending { gpu: self.clone(), submission, copy, item: PhantomData }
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

/// A copy on its way to the CPU. Any thread can wait for it.
pub(crate) struct Pending<T> {
    gpu: Gpu,
    submission: wgpu::SubmissionIndex,
    /// `None` for no items.
    copy: Option<(Mapped, wgpu::Buffer)>,
    item: PhantomData<T>,
}

impl<T: Pod> Pending<T> {
    /// Does not wait for work that was submitted later.
    pub fn wait(self) -> Result<Vec<T>> {
        let gpu = self.gpu;
        gpu.wait(Some(self.submission))?;
        let Some((mapped, staging)) = self.copy else { return Ok(Vec::new()) };
        let answer = if CAN_WAIT { mapped.recv().ok() } else { mapped.try_recv().ok() };
        answer.ok_or_else(|| gpu.failed("a copy from it did not come"))?.map_err(|error| gpu.failed(error))?;
        gpu.take(&staging)
    }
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
