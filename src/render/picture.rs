//! Draws with no window, and reads the pixels back.

use super::{Camera, Exposure, Meshes, Renderer, Size, Style, layers};
use crate::error::{Error, Result};
use crate::flock::Flock;
use crate::gpu::{Gpu, Pending};
use crate::search::IndexedFlock;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// 8K. Its multisampled layer already takes 1.7 GB.
const MAX_PIXELS: u64 = 8192 * 4320;

pub(crate) struct Picture {
    gpu: Gpu,
    pub size: Size,
    renderer: Renderer,
    target: wgpu::TextureView,
}

impl Picture {
    pub fn check_size(gpu: &Gpu, size: Size) -> Result<()> {
        let (Size { width, height }, most) = (size, gpu.device.limits().max_texture_dimension_2d);
        if width.max(height) > most || u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(Error::limit(format!(
                "{width}x{height} is too large: a picture may be {most} pixels on a side here, and 8192x4320 in area"
            )));
        }
        Ok(())
    }

    pub fn new(flock: &Flock, meshes: Meshes, size: Size, is_transparent: bool) -> Result<Self> {
        let gpu = &flock.gpu;
        Self::check_size(gpu, size)?;
        let style = Style::filmed(&flock.scene.look, gpu, is_transparent);
        let renderer = Renderer::new(flock, meshes, style);
        let target = layers::texture(gpu, size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        gpu.check().map(|()| Self { gpu: gpu.clone(), size, renderer, target })
    }

    /// Draws, and waits for the GPU. It brings the flock's index up to date, if the picture shows anything that needs
    /// it.
    pub fn expose(&mut self, indexed: &mut IndexedFlock, camera: &Camera, exposure: Exposure) -> Result<()> {
        if Renderer::needs_search(&indexed.flock.scene) {
            self.renderer.search(&mut indexed.search_drawn()?)?;
        }
        let drawn =
            self.gpu.submit(|encoder| self.renderer.record(encoder, &indexed.flock, camera, exposure, &self.target));
        self.gpu.wait(Some(drawn))
    }

    /// Asks for the last picture.
    pub fn pixels(&self) -> Pixels {
        let Size { width, height } = self.size;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy = self.gpu.request_with(u64::from(stride) * u64::from(height), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let texture = self.target.texture();
            let into = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        });
        let channels = if self.renderer.style.is_transparent { 4 } else { 3 };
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
    /// In rows from the top: red, green and blue in sRGB, and alpha if it is transparent.
    pub fn wait(self) -> Result<Vec<u8>> {
        let pixels = self.copy.wait()?;
        let rows = pixels.chunks(self.stride).flat_map(|row| &row[..self.width]);
        Ok(rows.flat_map(|pixel| &pixel[..self.channels]).copied().collect())
    }
}
