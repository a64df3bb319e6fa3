//! The keyboard's shortcuts, and which keys work the panel instead.

use winit::event::{ElementState, KeyEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey};

use super::action::{Action, SaveKind};
use super::gui::Gui;

/// Whether a key is the panel's, and no shortcut. Tab, Space, Enter and the arrows are once the focus is in the panel.
pub(super) fn is_only_for(gui: &Gui, event: &KeyEvent) -> bool {
    use NamedKey::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Escape, Space, Tab};
    match event.logical_key {
        _ if gui.is_typing() => true,
        Key::Named(Escape) => gui.has_open_menu(),
        Key::Named(Tab | Space | Enter | ArrowUp | ArrowDown | ArrowLeft | ArrowRight) => gui.has_focus(),
        _ => false,
    }
}

/// Escape always reaches the panel too, to take the focus out of it. So does every release, or a key might seem held.
pub(super) fn reaches(gui: &Gui, event: &KeyEvent) -> bool {
    is_only_for(gui, event) || event.logical_key == NamedKey::Escape || event.state == ElementState::Released
}

pub(super) fn action(event: &KeyEvent, modifiers: ModifiersState) -> Option<Action> {
    let is_command = modifiers.control_key() || modifiers.super_key();
    let action = match &event.logical_key {
        _ if event.state != ElementState::Pressed || modifiers.alt_key() => return None,
        Key::Character(text) if is_command => command(&text.to_lowercase(), modifiers.shift_key())?,
        Key::Character(text) => letter(&text.to_lowercase())?,
        Key::Named(key) if !is_command => named(*key, modifiers.shift_key())?,
        _ => return None,
    };
    let can_repeat = matches!(action, Action::Step | Action::Skip(_) | Action::Undo | Action::Redo);
    (!event.repeat || can_repeat).then_some(action)
}

/// With Ctrl, or a Mac's Command key.
fn command(text: &str, has_shift: bool) -> Option<Action> {
    Some(match text {
        "z" if has_shift => Action::Redo,
        "z" => Action::Undo,
        "y" => Action::Redo,
        "s" => Action::AskForName(SaveKind::Moment),
        "f" => Action::FindSetting,
        "+" | "=" => Action::ScalePanel(1),
        "-" => Action::ScalePanel(-1),
        "0" => Action::ScalePanel(0),
        _ => return None,
    })
}

fn letter(text: &str) -> Option<Action> {
    Some(match text {
        "h" => Action::TogglePredators,
        "n" => Action::ToggleNearest,
        "p" => Action::TogglePause,
        "m" => Action::ToggleSlowMotion,
        "s" => Action::Step,
        "r" => Action::Reset,
        "o" => Action::DropObstacle,
        "c" => Action::ClearObstacles,
        "k" => Action::AddKey,
        "f" => Action::Frame,
        "v" => Action::NextView,
        "/" => Action::FindSetting,
        "?" => Action::ToggleHelp,
        other => Action::OpenScene((1..=9).position(|number| number.to_string() == other)?),
    })
}

fn named(key: NamedKey, has_shift: bool) -> Option<Action> {
    Some(match key {
        NamedKey::Space => Action::TogglePause,
        NamedKey::Tab if has_shift => Action::FocusPanel,
        NamedKey::Tab => Action::TogglePanel,
        NamedKey::ArrowDown | NamedKey::ArrowUp | NamedKey::Enter => Action::FocusPanel,
        NamedKey::ArrowLeft => Action::Skip(-1.0),
        NamedKey::ArrowRight => Action::Skip(1.0),
        NamedKey::Escape => Action::Back,
        NamedKey::F1 => Action::ToggleHelp,
        NamedKey::F11 => Action::ToggleFullScreen,
        NamedKey::F12 => Action::Screenshot,
        _ => return None,
    })
}
