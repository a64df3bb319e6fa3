//! Arrays of 16-byte items, which kernels index alike whether a buffer or a texture holds them.

use super::Gpu;
use crate::error::{Error, Result};

pub(crate) const ITEM_BYTES: u64 = 16;
/// As in shaders/shared/sorted.wgsl. Every adapter's textures may be this wide.
pub(super) const ROW_BOIDS: u32 = 8192;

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

#[derive(Clone)]
pub(crate) enum Array {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
}

impl Array {
    pub fn new(gpu: &Gpu, label: &str, count: u32, store: Store) -> Self {
        if store == Store::Buffer {
            return Self::Buffer(gpu.storage::<[u8; ITEM_BYTES as usize]>(label, count));
        }
        let (width, height) = (count.clamp(1, ROW_BOIDS), count.max(1).div_ceil(ROW_BOIDS));
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Self::Texture(texture.create_view(&Default::default()))
    }

    pub(super) fn of(resource: wgpu::BindingResource<'_>) -> Self {
        match resource {
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size: None }) => {
                Self::Buffer(buffer.clone())
            }
            wgpu::BindingResource::TextureView(view) => Self::Texture(view.clone()),
            _ => unreachable!("a search binds only whole arrays"),
        }
    }

    pub fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => wgpu::BindingResource::TextureView(view),
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Buffer(buffer) => buffer.size(),
            Self::Texture(view) => view.texture().format().theoretical_memory_footprint(view.texture().size()),
        }
    }
}

#[test]
fn rows_are_as_long_as_the_shaders_assume() {
    use super::shaders::{Shader, tests::constant};
    assert_eq!(constant(Shader::Sort, "ROW_BOIDS"), ROW_BOIDS);
}
