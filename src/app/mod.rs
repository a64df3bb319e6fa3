//! The viewer. Only this module knows winit and egui.

mod clock;
mod display;
mod glide;
mod gui;
mod input;
mod panel;
mod plots;
mod replay;
mod save;
mod show;
mod viewer;
mod widgets;

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use self::viewer::Viewer;
use crate::error::{Error, Result};
use crate::render::Size;
use crate::scene::Scene;
use crate::sim::Animal;

/// What the viewer opens with.
pub(crate) struct Launch {
    /// The scene's name or path.
    pub name: String,
    pub scene: Scene,
    pub boids: Option<Vec<Animal>>,
    /// A count for the scenes that the user switches to as well.
    pub count: Option<u32>,
    pub adapter: Option<String>,
    pub size: Size,
    pub paused: bool,
}

struct App {
    launch: Option<Launch>,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

/// Returns when the window is closed.
pub(crate) fn run(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::new().map_err(no_window)?;
    let mut app = App { launch: Some(launch), viewer: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(no_window)?;
    app.outcome
}

fn no_window(why: impl ToString) -> Error {
    // winit starts its messages with a place in its own source.
    let why = why.to_string();
    let why = why.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*why, |(_, rest)| rest);
    Error::Window(format!("cannot open a window: {why}\nWith no display, try `stormo render fish --out fish.png`"))
}

impl App {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() && self.outcome.is_ok() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.take() {
            let opened = Viewer::open(event_loop, launch).map(|viewer| self.viewer = Some(viewer));
            self.stop_on_error(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) {
            event_loop.exit();
        } else if let Some(viewer) = self.viewer.as_mut().filter(|_| !event_loop.exiting()) {
            let handled = viewer.handle(&event);
            self.stop_on_error(event_loop, handled);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.viewer = None;
    }
}
