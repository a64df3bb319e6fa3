//! Draws with no window, and reads the pixels back.

use super::offscreen::Texels;
use super::{Camera, Exposure, Meshes, Offscreen, PendingPasses, Pixels, Renderer, Size, Style};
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
        Self::in_style(flock, meshes, size, Style::filmed(&flock.scene.look, &flock.gpu, is_transparent))
    }

    pub fn in_style(flock: &Flock, meshes: Meshes, size: Size, style: Style) -> Result<Self> {
        let gpu = &flock.gpu;
        Self::check_size(gpu, size)?;
        let renderer = Renderer::new(flock, meshes, style);
        let offscreen = match style.is_deep {
            true => Offscreen::in_format(gpu, size, wgpu::TextureFormat::Rgba32Float),
            false => Offscreen::new(gpu, size),
        };
        gpu.check().map(|()| Self { gpu: gpu.clone(), size, renderer, offscreen })
    }

    /// For a flock that has changed in a way that `Change::renderer` tells.
    pub fn renew(&mut self, flock: &Flock) {
        self.renderer.renew(flock);
    }

    /// Draws, and waits for the GPU. It brings the flock's index up to date, if the picture shows anything that needs
    /// it.
    pub fn expose(&mut self, indexed: &mut IndexedFlock, camera: &Camera, exposure: Exposure) -> Result<()> {
        if Renderer::needs_search(&indexed.flock.scene) {
            self.renderer.search(&mut indexed.search_drawn()?)?;
        }
        let (target, camera) = (&self.offscreen.target, &camera.through_lens(exposure));
        let drawn = self.gpu.submit(|encoder| self.renderer.record(encoder, &indexed.flock, camera, exposure, target));
        self.gpu.wait(Some(drawn))
    }

    /// Asks what is at the middle of each pixel. It leaves the picture's exposures as they are.
    pub fn passes(&self, flock: &Flock, camera: &Camera, blend: f32) -> PendingPasses {
        self.renderer.passes(flock, camera, blend, self.size)
    }

    /// Asks for the last picture of a deep style: in sRGB, with straight alpha.
    pub fn floats(&self) -> Texels<[f32; 4]> {
        self.offscreen.texels()
    }

    /// Asks for the last picture of any other style.
    pub fn pixels(&self) -> Pixels {
        self.offscreen.pixels(self.renderer.style.is_transparent)
    }
}
