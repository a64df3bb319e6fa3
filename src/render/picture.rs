//! Draws with no window, and reads the pixels back.

use super::{Camera, Renderer, Size, layer};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::sim::Simulation;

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
    pub fn new(gpu: &Gpu, simulation: &Simulation, size: Size) -> Result<Self> {
        let (Size { width, height }, most) = (size, gpu.device.limits().max_texture_dimension_2d);
        if width.max(height) > most || u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(Error::Input(format!(
                "{width}x{height} is too large: a picture may be {most} pixels on a side here, and 8192x4320 in area"
            )));
        }
        let renderer = Renderer::new(gpu, simulation, FORMAT);
        let target = layer::texture(gpu, size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        gpu.check().map(|()| Self { gpu: gpu.clone(), size, renderer, target })
    }

    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, simulation: &Simulation, camera: &Camera, blend: f32) {
        self.renderer.record(encoder, simulation, camera, blend, &self.target);
    }

    /// Rows of sRGB bytes from the top, three to a pixel. Waits for the GPU.
    pub fn take(&mut self, simulation: &Simulation, camera: &Camera, blend: f32) -> Result<Vec<u8>> {
        let Size { width, height } = self.size;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let pixels: Vec<[u8; 4]> =
            self.gpu.clone().read_with(u64::from(stride) * u64::from(height), |encoder, buffer| {
                self.record(encoder, simulation, camera, blend);
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
                let texture = self.target.texture();
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    texture.size(),
                );
            })?;
        let rows = pixels.chunks(stride as usize / 4).flat_map(|row| &row[..width as usize]);
        Ok(rows.flat_map(|&[red, green, blue, _]| [red, green, blue]).collect())
    }
}
