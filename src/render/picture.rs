//! Draws with no window, and reads the pixels back.

use super::{Camera, Exposure, Meshes, Offscreen, Pixels, Renderer, Size, Style};
use crate::error::{Error, Result};
use crate::flock::Flock;
use crate::gpu::Gpu;
use crate::search::IndexedFlock;

/// 8K. Its multisampled layer already takes 1.7 GB.
const MAX_PIXELS: u64 = 8192 * 4320;

pub(crate) struct Picture {
    gpu: Gpu,
    pub size: Size,
    renderer: Renderer,
    offscreen: Offscreen,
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
        let offscreen = Offscreen::new(gpu, size);
        gpu.check().map(|()| Self { gpu: gpu.clone(), size, renderer, offscreen })
    }

    /// Draws, and waits for the GPU. It brings the flock's index up to date, if the picture shows anything that needs
    /// it.
    pub fn expose(&mut self, indexed: &mut IndexedFlock, camera: &Camera, exposure: Exposure) -> Result<()> {
        if Renderer::needs_search(&indexed.flock.scene) {
            self.renderer.search(&mut indexed.search_drawn()?)?;
        }
        let target = &self.offscreen.target;
        let drawn = self.gpu.submit(|encoder| self.renderer.record(encoder, &indexed.flock, camera, exposure, target));
        self.gpu.wait(Some(drawn))
    }

    /// Asks for the last picture.
    pub fn pixels(&self) -> Pixels {
        self.offscreen.pixels(self.renderer.style.is_transparent)
    }
}
