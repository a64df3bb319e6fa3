//! A texture to draw on with no window, whose pixels can be read back.

use bytemuck::Pod;

use super::{Size, layers};
use crate::error::Result;
use crate::gpu::{Gpu, Pending};

pub(crate) struct Offscreen {
    pub target: wgpu::TextureView,
    gpu: Gpu,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, size: Size) -> Self {
        Self::in_format(gpu, size, wgpu::TextureFormat::Rgba8Unorm)
    }

    pub(super) fn in_format(gpu: &Gpu, size: Size, format: wgpu::TextureFormat) -> Self {
        Self { target: layers::texture(gpu, size, format, 1, wgpu::TextureUsages::COPY_SRC), gpu: gpu.clone() }
    }

    /// Asks for the last picture.
    pub fn pixels(&self, has_alpha: bool) -> Pixels {
        Pixels { texels: self.texels(), channels: if has_alpha { 4 } else { 3 } }
    }

    /// The same in any format. `T` must be of a texel's size.
    pub(super) fn texels<T: Pod>(&self) -> Texels<T> {
        let (texture, texel_bytes) = (self.target.texture(), size_of::<T>() as u32);
        let stride = (texel_bytes * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = self.gpu.request_with(u64::from(stride) * u64::from(texture.height()), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let into = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        });
        Texels { copy, rows: Rows { width: texture.width() as usize, stride: (stride / texel_bytes) as usize } }
    }
}

/// In texels. A copy's rows are padded, so it is farther from one to the next than they are wide.
#[derive(Clone, Copy)]
struct Rows {
    width: usize,
    stride: usize,
}

impl Rows {
    fn unpadded<T: Pod>(self, texels: &[T]) -> Vec<T> {
        Vec::from_iter(texels.chunks(self.stride).map(|row| &row[..self.width])).concat()
    }
}

/// A texture on its way to the CPU.
pub(crate) struct Texels<T> {
    copy: Pending<T>,
    rows: Rows,
}

impl<T: Pod> Texels<T> {
    /// In rows from the top.
    pub fn wait(self) -> Result<Vec<T>> {
        Ok(self.rows.unpadded(&self.copy.wait()?))
    }
}

/// An 8-bit picture on its way to the CPU.
pub(crate) struct Pixels {
    texels: Texels<[u8; 4]>,
    channels: usize,
}

impl Pixels {
    /// In rows from the top: red, green and blue in sRGB, and alpha if that was asked for.
    pub fn wait(self) -> Result<Vec<u8>> {
        Ok(packed(self.texels.wait()?, self.channels))
    }

    /// The same if they have come, as `Pending::poll` gives them.
    pub fn poll(&self) -> Result<Option<Vec<u8>>> {
        let Texels { copy, rows } = &self.texels;
        Ok(copy.poll()?.map(|pixels| packed(rows.unpadded(&pixels), self.channels)))
    }
}

fn packed(pixels: Vec<[u8; 4]>, channels: usize) -> Vec<u8> {
    if channels == 4 {
        pixels.into_flattened()
    } else {
        Vec::from_iter(pixels.iter().map(|&[r, g, b, _]| [r, g, b])).into_flattened()
    }
}
