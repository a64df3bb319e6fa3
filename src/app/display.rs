//! The window and its surface.

use std::sync::Arc;

use wgpu::CurrentSurfaceTexture as Current;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Window};

use super::canvas::Canvas;
use super::{no_window, platform};
use crate::error::Result;
use crate::gpu::{self, Gpu};
use crate::render::Size;

pub(super) struct Display {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    is_first_adapter: bool,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    /// The size that the surface is configured for, or `None` if it must be configured again.
    configured: Option<Size>,
}

impl Display {
    pub fn window(event_loop: &ActiveEventLoop, size: Size) -> Result<Arc<Window>> {
        event_loop.create_window(platform::window(size).with_title("Stormo")).map(Arc::new).map_err(no_window)
    }

    pub async fn open(window: Arc<Window>, adapter: Option<&str>) -> Result<Self> {
        let instance = gpu::instance();
        // With no driver, making the surface fails too. The adapters are listed first because their error says more.
        let adapters = gpu::adapters(&instance).await?;
        let surface = instance.create_surface(Arc::clone(&window)).map_err(no_window)?;
        let gpu = Gpu::open(&instance, adapter, Some(&surface)).await?;
        // egui blends in sRGB, so it needs a format that does not convert colors.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = formats.iter().find(|format| plain.contains(format)).or(formats.first());
        let format = *format.ok_or_else(|| no_window("the adapter offers no format for it"))?;
        let is_first_adapter = gpu::describe(&adapters[0]) == gpu.name();
        Ok(Self { window, gpu, format, is_first_adapter, instance, surface, configured: None })
    }

    pub fn canvas(&self) -> Canvas {
        // winit has no file drop on Wayland.
        let is_wayland =
            self.window.window_handle().is_ok_and(|own| matches!(own.as_raw(), RawWindowHandle::Wayland(_)));
        Canvas { size: self.size(), is_first_adapter: self.is_first_adapter, takes_drops: !is_wayland }
    }

    /// The window's size in pixels, shrunk in proportion if it is past the adapter's largest texture.
    pub fn size(&self) -> Size {
        let winit::dpi::PhysicalSize { width, height } = self.window.inner_size();
        let (longest, most) = (width.max(height), self.gpu.device.limits().max_texture_dimension_2d);
        let shrink = |side: u32| if longest > most { side * most / longest } else { side };
        Size { width: shrink(width), height: shrink(height) }
    }

    /// The next picture to draw, or `None` while there is nothing to draw on.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = self.size();
        if size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        if self.configured != Some(size) {
            self.configured = Some(size);
            self.configure(size)?;
        }
        match self.surface.get_current_texture() {
            Current::Success(texture) => return Ok(Some(texture)),
            Current::Suboptimal(texture) => {
                self.configured = None;
                return Ok(Some(texture));
            }
            // Asking again at once would keep a core busy for as long as the window is hidden.
            Current::Timeout | Current::Occluded => return Ok(None),
            Current::Outdated | Current::Validation => self.configured = None,
            Current::Lost => {
                self.surface = self.instance.create_surface(Arc::clone(&self.window)).map_err(no_window)?;
                self.configured = None;
            }
        }
        self.window.request_redraw();
        self.gpu.check().map(|()| None)
    }

    fn configure(&self, size: Size) -> Result<()> {
        let default = self.surface.get_default_config(&self.gpu.adapter, size.width, size.height);
        let default = default.ok_or_else(|| no_window("the adapter can no longer draw to it"))?;
        let config =
            wgpu::SurfaceConfiguration { format: self.format, present_mode: wgpu::PresentMode::AutoVsync, ..default };
        self.surface.configure(&self.gpu.device, &config);
        self.gpu.check()
    }

    pub fn present(&self, texture: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }
}
