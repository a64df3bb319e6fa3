//! Entries that can be added and removed.

use egui::{Button, CollapsingHeader, Ui};

use super::widgets::capitalized;

/// Returns whether it is to be removed.
pub(super) fn entry(ui: &mut Ui, index: usize, title: &str, can_remove: bool, contents: impl FnOnce(&mut Ui)) -> bool {
    let shown = CollapsingHeader::new(title).id_salt(index).show_unindented(ui, |ui| {
        let is_removed = ui.add_enabled(can_remove, Button::new(format!("Remove {title}"))).clicked();
        ui.push_id(index, contents);
        is_removed
    });
    shown.body_returned == Some(true)
}

/// Entries that go by their number, each with a way to remove it, and a way to add one.
pub(super) fn list<S>(
    ui: &mut Ui,
    noun: &str,
    entries: &mut Vec<S>,
    most: usize,
    new: impl FnOnce() -> S,
    mut contents: impl FnMut(&mut Ui, usize, &mut S),
) {
    let mut numbers = 0..;
    entries.retain_mut(|item| {
        let index = numbers.next().unwrap_or_default();
        !entry(ui, index, &format!("{} {index}", capitalized(noun)), true, |ui| contents(ui, index, item))
    });
    entries.extend(add_button(ui, noun, entries.len(), most).then(new));
}

pub(super) fn add_button(ui: &mut Ui, noun: &str, count: usize, most: usize) -> bool {
    let add = ui.add_enabled(count < most, Button::new(format!("Add {noun}")));
    add.on_disabled_hover_text(format!("A scene holds at most {most}.")).clicked()
}
