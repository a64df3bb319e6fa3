//! The viewer. Only this module knows winit and egui.

mod action;
mod canvas;
mod clock;
mod comparison;
mod count;
mod display;
mod easing;
mod experiments;
mod gui;
mod history;
mod input;
mod keys;
mod live_run;
mod panel;
mod platform;
mod quality;
mod save;
mod settings;
mod source;
#[cfg(test)]
mod tests;
mod tools;
mod touch;
mod undo;
mod video;
mod viewer;
#[cfg(target_family = "wasm")]
mod web_main;
mod workspace;

use std::time::Duration;

pub(crate) use settings::{KeptScene, SettingsStore};
pub(crate) use source::{InitialScene, Source};
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use self::settings::WindowState;
use self::viewer::Viewer;
#[cfg(target_family = "wasm")]
pub use self::web_main::web_main;
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::render::Size;
use crate::task::spawn;

/// How often the viewer checks for things that send no event, such as a saved scene file.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// What the viewer opens with.
pub(crate) struct Launch {
    pub initial: InitialScene,
    /// Whether the user named the scene.
    pub is_named: bool,
    /// Whether the remembered window and tools are to be ignored.
    pub is_fresh: bool,
    pub store: SettingsStore,
    pub adapter: Option<String>,
    pub size: Option<Size>,
    pub paused: bool,
}

impl Launch {
    fn window(&self) -> WindowState {
        let remembered = self.store.settings.as_ref().filter(|_| !self.is_fresh);
        remembered.map(|settings| settings.window.clone()).unwrap_or_default()
    }
}

/// The event that hands the viewer to the event loop, once the GPU has been opened.
type Opened = Result<Viewer>;

struct App {
    /// What to open, and the proxy that delivers the opened viewer to the event loop. `resumed` takes both.
    launch: Option<(Launch, EventLoopProxy<Opened>)>,
    viewer: Option<Viewer>,
    next_poll: Instant,
    outcome: Result<()>,
}

pub(crate) fn run(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_window)?;
    let launch = Some((launch, event_loop.create_proxy()));
    platform::run(event_loop, App { launch, viewer: None, next_poll: Instant::now(), outcome: Ok(()) })
}

fn no_window(why: impl ToString) -> Error {
    // winit starts its messages with a file and line of its own source, which mean nothing to the user.
    let why = why.to_string();
    let why = why.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*why, |(_, rest)| rest);
    Error::Window(format!("cannot open a window: {why}\nWith no display, try `stormo render fish --out fish.png`"))
}

impl App {
    /// Runs `work` and catches its panics. When another program destroys the window, winit panics at any question about
    /// the window before it sends the `Destroyed` event.
    fn with_viewer(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Viewer) -> Result<()>) {
        let Some(viewer) = &mut self.viewer else { return };
        if event_loop.exiting() {
            return;
        }
        let failed = |why: String| Err(Error::Window(format!("the viewer failed: {why}")));
        match guarded(|| work(viewer)).unwrap_or_else(failed) {
            Err(_) if viewer.is_window_gone() => event_loop.exit(),
            result => self.stop_on_error(event_loop, result),
        }
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if let Err(error) = result
            && self.outcome.is_ok()
        {
            let error = match &mut self.viewer {
                Some(viewer) => viewer.save_after_failure(error),
                None => error,
            };
            platform::show_failure(&error);
            self.outcome = Err(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Opened> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((launch, proxy)) = self.launch.take() {
            let opening = Viewer::open(event_loop, launch);
            spawn(async move { drop(proxy.send_event(opening.await)) });
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, opened: Opened) {
        let opened = opened.map(|viewer| self.viewer = Some(viewer));
        self.stop_on_error(event_loop, opened);
        self.with_viewer(event_loop, Viewer::poll);
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        if let Some(viewer) = &mut self.viewer {
            viewer.save_settings();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            // The viewer failed to open. On Wayland this event comes before the error, and exiting now would lose the
            // error.
            WindowEvent::Destroyed if self.viewer.is_none() => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            _ => self.with_viewer(event_loop, |viewer| viewer.handle(&event)),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if Instant::now() >= self.next_poll {
            self.with_viewer(event_loop, Viewer::poll);
            self.next_poll = Instant::now() + POLL_INTERVAL;
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_poll));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(viewer) = &mut self.viewer
            && self.outcome.is_ok()
        {
            viewer.save_settings();
        }
        // The surface must be dropped before the connection to the display is closed.
        self.viewer = None;
    }
}
