//! Makes arrays of 16-byte items, in buffers or in textures.

use bytemuck::Pod;
use wgpu::util::DeviceExt;

use super::Gpu;
use crate::shaders::Array;
use crate::shaders::gpu::texels::ROW_ITEMS;

pub(crate) const ITEM_BYTES: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Store {
    Buffer,
    Texture,
}

impl Store {
    pub const ALL: [Self; 2] = [Self::Buffer, Self::Texture];

    pub fn word(self) -> &'static str {
        match self {
            Self::Buffer => "buffers",
            Self::Texture => "textures",
        }
    }
}

impl Gpu {
    pub(crate) fn array(&self, label: &str, count: u32, store: Store) -> Array {
        if store == Store::Buffer {
            return Array::Buffer(self.storage(label, count));
        }
        let in_layers =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
        Array::Texture(match &self.batch {
            Some(batch) => batch.texture(|| self.texture(label, count, batch.members).create_view(&in_layers)),
            None => self.texture(label, count, 1).create_view(&Default::default()),
        })
    }

    /// In a texture, which kernels only read. Each item must be 16 bytes.
    pub(crate) fn filled_array<T: Pod>(&self, label: &str, mut items: Vec<T>) -> Array {
        let descriptor = describe(label, items.len() as u32, 1);
        items.resize((descriptor.size.width * descriptor.size.height) as usize, T::zeroed());
        let (order, bytes) = (wgpu::util::TextureDataOrder::LayerMajor, bytemuck::cast_slice(&items));
        let texture = self.device.create_texture_with_data(&self.queue, &descriptor, order, bytes);
        Array::Texture(texture.create_view(&Default::default()))
    }

    fn texture(&self, label: &str, count: u32, layers: u32) -> wgpu::Texture {
        self.device.create_texture(&describe(label, count, layers))
    }
}

fn describe(label: &str, count: u32, layers: u32) -> wgpu::TextureDescriptor<'_> {
    let (width, height) = (count.clamp(1, ROW_ITEMS), count.max(1).div_ceil(ROW_ITEMS));
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}
