//! What a shader's variables are bound to.

use std::marker::PhantomData;
use std::ops::Range;

use wgpu::BindingResource;

/// A GPU buffer, or a part of one, of items of one type. Clones share the memory.
#[derive(Debug)]
pub(crate) struct Buffer<T> {
    raw: wgpu::Buffer,
    offset: u64,
    end: u64,
    item: PhantomData<T>,
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        self.cast()
    }
}

impl<T> std::ops::Deref for Buffer<T> {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.raw
    }
}

impl<T> Buffer<T> {
    pub fn new(raw: wgpu::Buffer) -> Self {
        Self { offset: 0, end: raw.size(), raw, item: PhantomData }
    }

    pub fn part_of(raw: wgpu::Buffer, bytes: Range<u64>) -> Self {
        Self { raw, offset: bytes.start, end: bytes.end, item: PhantomData }
    }

    /// The same bytes, as items of another type.
    pub fn cast<U>(&self) -> Buffer<U> {
        Buffer { raw: self.raw.clone(), offset: self.offset, end: self.end, item: PhantomData }
    }

    /// Without its first `items`. To be bound, what is left must start at a multiple of 256 bytes.
    pub fn skip(&self, items: u32) -> Self {
        Self { offset: self.offset + u64::from(items) * size_of::<T>() as u64, ..self.clone() }
    }

    /// In bytes, within the whole buffer.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn item_count(&self) -> u32 {
        ((self.end - self.offset) / size_of::<T>() as u64) as u32
    }

    pub fn resource(&self) -> BindingResource<'_> {
        let size = wgpu::BufferSize::new(self.end - self.offset);
        BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.raw, offset: self.offset, size })
    }
}

/// An array of 16-byte items, which kernels index alike whether a buffer or a texture holds it.
#[derive(Clone)]
pub(crate) enum Array {
    Buffer(Buffer<[u8; 16]>),
    Texture(wgpu::TextureView),
}

impl Array {
    pub fn resource(&self) -> BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.resource(),
            Self::Texture(view) => BindingResource::TextureView(view),
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(view) => view.texture().format().theoretical_memory_footprint(view.texture().size()),
        }
    }
}

/// Resources by the linked names of their variables. A pipeline takes the ones that it uses and ignores the rest.
///
/// Make one from the `Bindings` struct that build.rs generates for each shader file.
#[derive(Clone, Default)]
pub(crate) struct BindingSet<'a>(pub(super) Vec<(&'static str, BindingResource<'a>)>);

impl<'a> BindingSet<'a> {
    /// Adds more, which replace any of the same names.
    pub fn with(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    pub fn replace(&mut self, linked_name: &str, resource: BindingResource<'a>) {
        self.0.iter_mut().filter(|(name, _)| *name == linked_name).for_each(|(_, old)| *old = resource.clone());
    }

    pub fn get(&self, linked_name: &str) -> Option<&BindingResource<'a>> {
        self.0.iter().rfind(|(name, _)| *name == linked_name).map(|(_, resource)| resource)
    }
}
