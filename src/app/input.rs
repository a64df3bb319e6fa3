//! Turns keys and the pointer into actions.

use glam::Vec2;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey};
use winit::window::Window;

use super::gui::Gui;
use crate::scene::Viewpoint;

/// A notch of the wheel zooms by this factor, and a trackpad by as much in this many points.
const ZOOM_PER_LINE: f32 = 1.15;
const POINTS_PER_LINE: f64 = 40.0;

/// What `?` lists.
pub(super) const HELP: [(&str, &str); 15] = [
    ("drag", "orbit"),
    ("right-drag or Shift-drag", "pan"),
    ("scroll or pinch", "zoom"),
    ("1, 2, 3", "fish, starlings, bait ball"),
    ("H", "shark or falcon on and off"),
    ("N", "view radius, or only the nearest"),
    ("Space or P", "pause"),
    ("S", "one step"),
    ("R", "reset"),
    ("F", "frame the flock and follow it"),
    ("V", "view: free, ground, behind a boid or the hunter"),
    ("Tab", "hide the panel"),
    ("?", "list these"),
    ("F11", "full screen"),
    ("F12", "save a screenshot"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    /// In window heights.
    Orbit(Vec2),
    Pan(Vec2),
    Zoom(f32),
    /// By position among the built-in scenes.
    OpenScene(usize),
    ToggleHunter,
    ToggleNearest,
    TogglePause,
    Step,
    Reset,
    Frame,
    View(Viewpoint),
    NextView,
    SaveScene,
    Screenshot,
    TogglePanel,
    ToggleHelp,
    ToggleFullScreen,
}

#[derive(Default)]
pub(super) struct Input {
    pointer: Vec2,
    modifiers: ModifiersState,
    /// The button of a drag that began on the scene.
    dragging: Option<MouseButton>,
}

impl Input {
    /// Events are read here rather than from egui, which loses a drag that begins and ends within one slow frame.
    pub fn action(&mut self, event: &WindowEvent, window: &Window, gui: &Gui) -> Option<Action> {
        match *event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => self.dragging = None,
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } if !gui.is_typing() => {
                return self.key(event);
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.dragging = (state.is_pressed() && !gui.covers(self.pointer)).then_some(button);
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Vec2::new(position.x as f32, position.y as f32);
                let drag = (pointer - std::mem::replace(&mut self.pointer, pointer))
                    / window.inner_size().height.max(1) as f32;
                let orbits = self.dragging? == MouseButton::Left && !self.modifiers.shift_key();
                return Some(if orbits { Action::Orbit(drag) } else { Action::Pan(drag) });
            }
            WindowEvent::MouseWheel { delta, .. } if !gui.covers(self.pointer) => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => (pixels.y / window.scale_factor() / POINTS_PER_LINE) as f32,
                };
                return Some(Action::Zoom(ZOOM_PER_LINE.powf(lines)));
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() && !gui.covers(self.pointer) => {
                return Some(Action::Zoom((delta as f32).exp()));
            }
            _ => {}
        }
        None
    }

    fn key(&self, event: &KeyEvent) -> Option<Action> {
        if event.state != ElementState::Pressed
            || self.modifiers.control_key()
            || self.modifiers.alt_key()
            || self.modifiers.super_key()
        {
            return None;
        }
        let action = match &event.logical_key {
            Key::Named(NamedKey::Space) => Action::TogglePause,
            Key::Named(NamedKey::Tab) => Action::TogglePanel,
            Key::Named(NamedKey::F11) => Action::ToggleFullScreen,
            Key::Named(NamedKey::F12) => Action::Screenshot,
            Key::Character(text) => match text.to_lowercase().as_str() {
                "1" => Action::OpenScene(0),
                "2" => Action::OpenScene(1),
                "3" => Action::OpenScene(2),
                "h" => Action::ToggleHunter,
                "n" => Action::ToggleNearest,
                "p" => Action::TogglePause,
                "s" => Action::Step,
                "r" => Action::Reset,
                "f" => Action::Frame,
                "v" => Action::NextView,
                "?" => Action::ToggleHelp,
                _ => return None,
            },
            _ => return None,
        };
        (!event.repeat || action == Action::Step).then_some(action)
    }
}
