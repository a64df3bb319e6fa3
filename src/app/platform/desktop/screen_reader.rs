//! Connects the panel to the system's screen reader, by AccessKit.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};

use egui::accesskit::{ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, TreeUpdate};
use egui_winit::accesskit_winit::Adapter;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

enum Request {
    Start,
    Act(ActionRequest),
    Stop,
}

/// Passes requests on from whichever thread the system makes them on, and wakes the window to answer them.
#[derive(Clone)]
struct Relay {
    requests: Sender<Request>,
    window: Weak<Window>,
}

impl Relay {
    fn send(&self, request: Request) {
        if let (Ok(()), Some(window)) = (self.requests.send(request), self.window.upgrade()) {
            window.request_redraw();
        }
    }
}

impl ActivationHandler for Relay {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.send(Request::Start);
        None
    }
}

impl ActionHandler for Relay {
    fn do_action(&mut self, request: ActionRequest) {
        self.send(Request::Act(request));
    }
}

impl DeactivationHandler for Relay {
    fn deactivate_accessibility(&mut self) {
        self.send(Request::Stop);
    }
}

pub(in crate::app) struct ScreenReader {
    /// Until egui takes it.
    adapter: Option<Adapter>,
    requests: Receiver<Request>,
}

impl ScreenReader {
    /// AccessKit needs a window that has not yet been shown, so this also shows it.
    pub fn connect(event_loop: &ActiveEventLoop, window: &Arc<Window>) -> Self {
        let (sender, requests) = channel();
        let relay = Relay { requests: sender, window: Arc::downgrade(window) };
        let adapter = Adapter::with_direct_handlers(event_loop, window, relay.clone(), relay.clone(), relay);
        window.set_visible(true);
        Self { adapter: Some(adapter), requests }
    }

    /// Gives egui the requests that have come. egui describes its widgets only while a screen reader is listening.
    pub fn pass_requests(&mut self, state: &mut egui_winit::State) {
        if let Some(adapter) = self.adapter.take() {
            state.accesskit = Some(adapter);
        }
        for request in self.requests.try_iter() {
            match request {
                Request::Start => state.egui_ctx().enable_accesskit(),
                Request::Act(request) => state.on_accesskit_action_request(request),
                Request::Stop => state.egui_ctx().disable_accesskit(),
            }
        }
    }
}
