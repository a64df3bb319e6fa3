//! The viewer. Only this module knows winit and egui.

mod action;
mod clock;
mod crowd;
mod display;
mod glide;
mod gui;
mod input;
mod memory;
mod panel;
pub(crate) mod platform;
mod quality;
mod readings;
mod replay;
mod sandbox;
mod save;
mod show;
mod source;
#[cfg(test)]
mod tests;
mod tools;
mod touch;
mod viewer;

use std::time::Duration;

pub(crate) use memory::Memory;
pub(crate) use source::{Opening, Source};
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use self::viewer::{Opened, Viewer};
use crate::error::{Error, Result};
use crate::guard::guarded;
use crate::render::Size;
use crate::task::spawn;

/// Between two looks at the scene's file and the settings.
const LOOK_INTERVAL: Duration = Duration::from_millis(250);

/// What the viewer opens with.
pub(crate) struct Launch {
    pub opening: Opening,
    /// Whether that is the scene that was left open.
    pub is_recalled: bool,
    pub memory: Memory,
    pub adapter: Option<String>,
    pub size: Option<Size>,
    pub paused: bool,
}

struct App {
    /// Until it is used, with the way to hand in the viewer that it opens.
    launch: Option<(Launch, EventLoopProxy<Opened>)>,
    viewer: Option<Viewer>,
    next_look: Instant,
    outcome: Result<()>,
}

pub(crate) fn run(launch: Launch) -> Result<()> {
    let event_loop = EventLoop::with_user_event().build().map_err(no_window)?;
    let launch = Some((launch, event_loop.create_proxy()));
    platform::run(event_loop, App { launch, viewer: None, next_look: Instant::now(), outcome: Ok(()) })
}

fn no_window(why: impl ToString) -> Error {
    // winit starts its messages with a place in its own source.
    let why = why.to_string();
    let why = why.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*why, |(_, rest)| rest);
    Error::Window(format!("cannot open a window: {why}\nWith no display, try `stormo render fish --out fish.png`"))
}

impl App {
    /// winit panics when asked about a window that another program has destroyed, before it sends word of that.
    fn with_viewer(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut Viewer) -> Result<()>) {
        let Some(viewer) = self.viewer.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let failed = |why: String| Err(Error::Window(format!("the viewer failed: {why}")));
        match guarded(|| work(viewer)).unwrap_or_else(failed) {
            Err(_) if viewer.is_window_gone() => event_loop.exit(),
            result => self.stop_on_error(event_loop, result),
        }
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        if let Some(error) = result.err().filter(|_| self.outcome.is_ok()) {
            self.outcome = Err(match &mut self.viewer {
                Some(viewer) => viewer.rescue(error),
                None => error,
            });
            self.outcome.as_ref().err().into_iter().for_each(platform::show_failure);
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
        self.with_viewer(event_loop, Viewer::look_round);
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.viewer.iter_mut().for_each(Viewer::remember);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            // The viewer failed to open. On Wayland this comes before its error does, which must not be lost.
            WindowEvent::Destroyed if self.viewer.is_none() => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            _ => self.with_viewer(event_loop, |viewer| viewer.handle(&event)),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if Instant::now() >= self.next_look {
            self.with_viewer(event_loop, Viewer::look_round);
            self.next_look = Instant::now() + LOOK_INTERVAL;
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_look));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.viewer.iter_mut().filter(|_| self.outcome.is_ok()).for_each(Viewer::remember);
        // The surface must go before the connection to the display does.
        self.viewer = None;
    }
}
