//! Turns keys, the mouse and touches into actions.

use glam::Vec2;
use web_time::Instant;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::ModifiersState;
use winit::window::Window;

use super::action::Action;
use super::gui::Gui;
use super::keys;
use super::touch::Touches;

/// One line of the mouse wheel zooms by this factor. On a trackpad, `POINTS_PER_LINE` count as a line.
const ZOOM_PER_LINE: f32 = 1.15;
const POINTS_PER_LINE: f64 = 40.0;
/// A press that moves further than this many points is a drag rather than a click.
const CLICK_POINTS: f32 = 4.0;

#[derive(Clone, Copy)]
enum Press {
    OnPanel,
    /// A press that has not yet moved far from this pixel.
    Still(MouseButton, Vec2),
    Dragging(MouseButton),
}

#[derive(Default)]
pub(super) struct Input {
    /// In pixels.
    mouse: Vec2,
    is_hovering: bool,
    modifiers: ModifiersState,
    press: Option<Press>,
    touches: Touches,
}

/// Converts a pixel to a place, which is in picture heights from the picture's middle.
fn place(window: &Window, pixel: Vec2) -> Vec2 {
    let size = Vec2::from(<[f32; 2]>::from(window.inner_size()));
    (pixel - 0.5 * size) / size.y.max(1.0)
}

impl Input {
    /// Events are read here rather than from egui, which loses a drag that begins and ends within one slow frame.
    /// `can_hold` says whether the chosen tool gives a held finger an effect on the boids.
    pub fn actions(&mut self, event: &WindowEvent, window: &Window, gui: &Gui, can_hold: bool) -> Vec<Action> {
        let WindowEvent::Touch(touch) = event else { return self.action(event, window, gui).into_iter().collect() };
        // Some systems move the mouse with the first finger.
        self.is_hovering = false;
        let pixel = Vec2::from(<[f32; 2]>::from(touch.location));
        match touch.phase {
            TouchPhase::Started if gui.takes_press(pixel) => {}
            TouchPhase::Started => self.touches.press(touch.id, place(window, pixel), Instant::now()),
            TouchPhase::Moved => return self.touches.slide(touch.id, place(window, pixel), Instant::now(), can_hold),
            TouchPhase::Ended => return self.touches.lift(touch.id, Instant::now(), can_hold).into_iter().collect(),
            TouchPhase::Cancelled => self.touches = Touches::default(),
        }
        Vec::new()
    }

    /// Where the mouse hovers over the scene, or a finger is held on it.
    pub fn pointing(&self, window: &Window, gui: &Gui) -> Option<Vec2> {
        let is_free = matches!(self.press, None | Some(Press::Still(..))) && !gui.covers(self.mouse);
        self.touches.held(Instant::now()).or((self.is_hovering && is_free).then(|| place(window, self.mouse)))
    }

    fn action(&mut self, event: &WindowEvent, window: &Window, gui: &Gui) -> Option<Action> {
        match *event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => self.press = None,
            WindowEvent::CursorLeft { .. } => self.is_hovering = false,
            WindowEvent::DroppedFile(ref path) => return Some(Action::open(path.clone())),
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } if !keys::is_only_for(gui, event) => {
                return keys::action(event, self.modifiers);
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => {
                let is_taken = gui.takes_press(self.mouse);
                self.press = Some(if is_taken { Press::OnPanel } else { Press::Still(button, self.mouse) });
            }
            WindowEvent::MouseInput { .. } => {
                if let Some(Press::Still(MouseButton::Left, pixel)) = self.press.take() {
                    return Some(Action::Click(place(window, pixel)));
                }
            }
            WindowEvent::CursorMoved { position, .. } => return self.moved(<[f32; 2]>::from(position).into(), window),
            WindowEvent::MouseWheel { delta, .. } if !gui.covers(self.mouse) => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => (pixels.y / window.scale_factor() / POINTS_PER_LINE) as f32,
                };
                return Some(Action::Zoom(ZOOM_PER_LINE.powf(lines)));
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() && !gui.covers(self.mouse) => {
                return Some(Action::Zoom((delta as f32).exp()));
            }
            _ => {}
        }
        None
    }

    fn moved(&mut self, pixel: Vec2, window: &Window) -> Option<Action> {
        let last = std::mem::replace(&mut self.mouse, pixel);
        self.is_hovering = true;
        let (button, from) = match self.press? {
            Press::Dragging(button) => (button, last),
            Press::Still(button, from) if from.distance(pixel) > CLICK_POINTS * window.scale_factor() as f32 => {
                (button, from)
            }
            Press::Still(..) | Press::OnPanel => return None,
        };
        self.press = Some(Press::Dragging(button));
        let drag = place(window, pixel) - place(window, from);
        Some(if button == MouseButton::Left && !self.modifiers.shift_key() {
            Action::Orbit(drag)
        } else {
            Action::Pan(drag)
        })
    }
}
