//! Makes arrays of 16-byte items, in buffers or in textures.

use super::Gpu;
use crate::error::{Error, Result};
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

    /// The shaders' `@if` flags that are true when searches read from this store.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Buffer => &[],
            Self::Texture => &["SEARCH_TEXTURES"],
        }
    }

    /// Where searches read fastest on an adapter, unless `STORMO_SEARCH` says.
    pub(super) fn for_search(is_software: bool) -> Result<Self> {
        let Some(word) = std::env::var_os("STORMO_SEARCH").filter(|word| !word.is_empty()) else {
            return Ok(if is_software { Self::Texture } else { Self::Buffer });
        };
        Self::ALL.into_iter().find(|store| word.eq_ignore_ascii_case(store.word())).ok_or_else(|| {
            Error::option(format!("STORMO_SEARCH is `{}`; use buffers or textures, or unset it", word.display()))
        })
    }
}

impl Gpu {
    pub(crate) fn array(&self, label: &str, count: u32, store: Store) -> Array {
        if store == Store::Buffer {
            return Array::Buffer((*self.storage::<[u8; ITEM_BYTES as usize]>(label, count)).clone());
        }
        let (width, height) = (count.clamp(1, ROW_ITEMS), count.max(1).div_ceil(ROW_ITEMS));
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Array::Texture(texture.create_view(&Default::default()))
    }
}
