//! Runs egui and paints what it drew.

use egui::{Context, ViewportId};
use glam::Vec2;
use winit::event::WindowEvent;
use winit::window::Window;

use super::display::Display;
use super::panel::Panel;
use super::platform::ScreenReader;
use crate::render::begin_pass;

pub(super) struct Gui {
    context: Context,
    state: egui_winit::State,
    screen_reader: ScreenReader,
    renderer: egui_wgpu::Renderer,
    shapes: Vec<egui::ClippedPrimitive>,
    /// Textures to free once the present shapes have been painted.
    stale: Vec<egui::TextureId>,
}

impl Gui {
    pub fn new(display: &Display, screen_reader: ScreenReader) -> Self {
        let Display { window, gpu, format, .. } = display;
        let context = Context::default();
        Panel::set_look(&context);
        let (scale, texture_side) =
            (window.scale_factor() as f32, gpu.device.limits().max_texture_dimension_2d as usize);
        let state =
            egui_winit::State::new(context.clone(), ViewportId::ROOT, window, Some(scale), None, Some(texture_side));
        // The panel has no gradients to dither.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = gpu.compile_named("panel", || egui_wgpu::Renderer::new(&gpu.device, *format, options));
        Self { context, state, screen_reader, renderer, shapes: Vec::new(), stale: Vec::new() }
    }

    pub fn handle(&mut self, window: &Window, event: &WindowEvent) {
        if self.state.on_window_event(window, event).repaint {
            window.request_redraw();
        }
    }

    /// Whether a pixel of the window is on the panel or another of egui's windows.
    pub fn covers(&self, pixel: Vec2) -> bool {
        let point = egui::pos2(pixel.x, pixel.y) / self.context.pixels_per_point();
        self.context.layer_id_at(point).is_some_and(|layer| layer.order != egui::Order::Background)
    }

    /// Whether egui should get a press at this pixel. While a menu is open, a press anywhere closes the menu.
    pub fn takes_press(&self, pixel: Vec2) -> bool {
        self.covers(pixel) || self.has_open_menu()
    }

    pub fn is_typing(&self) -> bool {
        self.context.text_edit_focused()
    }

    /// Whether one of egui's widgets has the keyboard's focus.
    pub fn has_focus(&self) -> bool {
        self.context.memory(|memory| memory.focused().is_some())
    }

    pub fn has_open_menu(&self) -> bool {
        self.context.any_popup_open()
    }

    pub fn run(&mut self, display: &Display, draw: impl FnMut(&mut egui::Ui)) {
        let Display { window, gpu, .. } = display;
        self.screen_reader.pass_requests(&mut self.state);
        // The window may have gained the focus before there was a viewer to hear of it.
        if self.state.egui_input().focused != window.has_focus() {
            self.handle(window, &WindowEvent::Focused(window.has_focus()));
        }
        let mut input = self.state.take_egui_input(window);
        // egui's sliders miss a click that begins and ends within one slow frame, so what follows a press waits for the
        // next frame.
        let is_press = |event: &egui::Event| matches!(event, egui::Event::PointerButton { pressed: true, .. });
        if let Some(press) = input.events.iter().position(is_press) {
            self.state.egui_input_mut().events = input.events.split_off(press + 1);
            window.request_redraw();
        }
        let mut output = self.context.run_ui(input, draw);
        self.state.handle_platform_output(window, output.platform_output);
        self.stale.drain(..).for_each(|id| self.renderer.free_texture(&id));
        self.stale.extend(output.textures_delta.free.drain());
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        self.shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        if self.context.has_requested_repaint() {
            window.request_redraw();
        }
    }

    pub fn record(&mut self, display: &Display, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        let Display { window, gpu, .. } = display;
        let size = target.texture().size();
        let shrunk = (size.width as f32 / window.inner_size().width as f32).min(1.0);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [size.width, size.height],
            pixels_per_point: self.context.pixels_per_point() * shrunk,
        };
        // `update_buffers` returns commands only for paint callbacks, which the panel does not use.
        if gpu.guard(|| self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &self.shapes, &screen)).is_some()
        {
            let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Load).forget_lifetime();
            self.renderer.render(&mut pass, &self.shapes, &screen);
        }
    }
}
