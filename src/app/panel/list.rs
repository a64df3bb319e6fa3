//! Entries that can be added and removed.

use egui::{Button, CollapsingHeader, Ui};

use super::widgets::capitalized;

/// Shows one entry under a header that folds. Returns whether the user asked to remove the entry.
pub(super) fn entry(ui: &mut Ui, index: usize, title: &str, can_remove: bool, contents: impl FnOnce(&mut Ui)) -> bool {
    let shown = CollapsingHeader::new(title).id_salt(index).show_unindented(ui, |ui| {
        let is_removed = ui.add_enabled(can_remove, Button::new(format!("Remove {title}"))).clicked();
        ui.push_id(index, contents);
        is_removed
    });
    shown.body_returned == Some(true)
}

/// Shows numbered entries, each with a button to remove it, and a button to add another.
pub(super) fn list<S>(
    ui: &mut Ui,
    noun: &str,
    entries: &mut Vec<S>,
    most: usize,
    new: impl FnOnce() -> S,
    mut contents: impl FnMut(&mut Ui, usize, &mut S),
) {
    let mut next_index = 0;
    entries.retain_mut(|item| {
        let index = next_index;
        next_index += 1;
        !entry(ui, index, &format!("{} {index}", capitalized(noun)), true, |ui| contents(ui, index, item))
    });
    if add_button(ui, noun, entries.len(), most) {
        entries.push(new());
    }
}

/// Returns whether the user asked to add an entry.
pub(super) fn add_button(ui: &mut Ui, noun: &str, count: usize, most: usize) -> bool {
    let add = ui.add_enabled(count < most, Button::new(format!("Add {noun}")));
    add.on_disabled_hover_text(format!("A scene holds at most {most}.")).clicked()
}
