//! A texture to draw on with no window, whose pixels can be read back.

use super::{Size, layers};
use crate::error::Result;
use crate::gpu::{Gpu, Pending};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(crate) struct Offscreen {
    pub target: wgpu::TextureView,
    gpu: Gpu,
    size: Size,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, size: Size) -> Self {
        Self { target: layers::texture(gpu, size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC), gpu: gpu.clone(), size }
    }

    /// Asks for the last picture.
    pub fn pixels(&self, has_alpha: bool) -> Pixels {
        let Size { width, height } = self.size;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = self.gpu.request_with(u64::from(stride) * u64::from(height), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let texture = self.target.texture();
            let into = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        });
        let channels = if has_alpha { 4 } else { 3 };
        Pixels { copy, width: width as usize, stride: stride as usize / 4, channels }
    }
}

/// A picture on its way to the CPU.
pub(crate) struct Pixels {
    copy: Pending<[u8; 4]>,
    width: usize,
    /// From one row to the next.
    stride: usize,
    channels: usize,
}

impl Pixels {
    /// In rows from the top: red, green and blue in sRGB, and alpha if that was asked for.
    pub fn wait(self) -> Result<Vec<u8>> {
        Ok(packed(&self.copy.wait()?, self.width, self.stride, self.channels))
    }

    /// The same if they have come, as `Pending::poll` gives them.
    pub fn poll(&self) -> Result<Option<Vec<u8>>> {
        Ok(self.copy.poll()?.map(|pixels| packed(&pixels, self.width, self.stride, self.channels)))
    }
}

fn packed(pixels: &[[u8; 4]], width: usize, stride: usize, channels: usize) -> Vec<u8> {
    let rows = pixels.chunks(stride).flat_map(|row| &row[..width]);
    rows.flat_map(|pixel| &pixel[..channels]).copied().collect()
}
