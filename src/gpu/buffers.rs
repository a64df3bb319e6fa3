//! Makes buffers, and writes to them.

use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::Gpu;
use crate::shaders::Buffer;

impl Gpu {
    /// A zeroed buffer of `count` items, and at least one, that kernels can bind and the CPU can copy.
    pub(crate) fn buffer<T>(&self, label: &str, count: u32, also: Usage) -> Buffer<T> {
        self.allocate(label, count.max(1) as usize, Usage::STORAGE | Usage::COPY_SRC | also)
    }

    pub(crate) fn storage<T>(&self, label: &str, count: u32) -> Buffer<T> {
        self.buffer(label, count, Usage::empty())
    }

    pub(crate) fn uniform<T>(&self, label: &str) -> Buffer<T> {
        self.buffer(label, 1, Usage::UNIFORM)
    }

    /// A buffer that starts with the given items.
    pub(crate) fn filled<T: Pod>(&self, label: &str, items: &[T], usage: Usage) -> Buffer<T> {
        // Not mapped at creation, since wgpu's helper for that panics on a lost device.
        let buffer = self.allocate(label, items.len(), usage);
        self.write(&buffer, items);
        buffer
    }

    pub(crate) fn constant<T: Pod>(&self, label: &str, value: T) -> Buffer<T> {
        self.filled(label, &[value], Usage::UNIFORM)
    }

    fn allocate<T>(&self, label: &str, count: usize, usage: Usage) -> Buffer<T> {
        let create = |size: u64, usage: Usage| {
            let usage = usage | Usage::COPY_DST;
            self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(label),
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let size = count as u64 * size_of::<T>() as u64;
        match &self.batch {
            Some(batch) => batch.buffer(size, |size| create(size, usage | Usage::STORAGE)),
            None => Buffer::new(create(size, usage)),
        }
    }

    /// A new buffer with the bytes that another will have after the work submitted so far.
    pub(crate) fn duplicate(&self, source: &Buffer<u8>) -> Buffer<u8> {
        let copy = self.allocate("copy", source.size() as usize, Usage::COPY_SRC);
        self.copy(source, &copy);
        copy
    }

    /// Submits a copy of all of one buffer into another.
    pub(crate) fn copy<T>(&self, source: &Buffer<T>, target: &Buffer<T>) {
        self.submit(|encoder| encoder.copy_buffer_to_buffer(source, 0, target, 0, source.size()));
    }

    /// Takes effect before the next submission.
    pub(crate) fn write<T: Pod>(&self, buffer: &Buffer<T>, items: &[T]) {
        self.queue.write_buffer(buffer, buffer.offset(), bytemuck::cast_slice(items));
    }

    /// Writes part of a buffer's first item, `offset` bytes into it.
    pub(crate) fn write_field<T, F: Pod>(&self, buffer: &Buffer<T>, offset: usize, value: &F) {
        self.queue.write_buffer(buffer, buffer.offset() + offset as u64, bytemuck::bytes_of(value));
    }
}
