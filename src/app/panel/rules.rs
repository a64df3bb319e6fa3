//! A scene's own rules: their list, and a slider for each of their settings.

use egui::{Button, RichText, Sides, Ui};

use super::Draft;
use super::list::add_button;
use super::widgets::{capitalized, named_number};
use crate::app::action::Action;
use crate::scene::{Code, MAX_RULES, NamedNumbers, Rule, Scene};

/// What a new rule starts as.
const EXAMPLE: &str = include_str!("../../../examples/match.wgsl");

pub(super) fn short_name(rule: &Rule) -> String {
    rule.name.chars().take(24).collect()
}

/// With `can_change_list`, it has buttons to add and remove rules.
pub(super) fn show(ui: &mut Ui, draft: &mut Draft, defaults: &Scene, can_change_list: bool) {
    let mut removed = None;
    for (index, rule) in draft.scene.rules.iter_mut().enumerate() {
        let name = short_name(rule);
        ui.push_id(index, |ui| {
            let title = |ui: &mut Ui| ui.add(egui::Label::new(RichText::new(&name).strong()).truncate());
            Sides::new().shrink_left().show(ui, title, |ui| {
                if ui.button("Edit the code").on_hover_text("The flock follows as you type").clicked() {
                    draft.actions.push(Action::EditRule(index));
                }
            });
            let usual = defaults.rules.iter().find(|usual| usual.name == rule.name);
            for (key, number) in &mut rule.settings.0 {
                let help = format!("What the code reads as settings.{key}");
                named_number(ui, &capitalized(key), &help, number, usual.and_then(|usual| usual.settings.get(key)));
            }
            if can_change_list && ui.add(Button::new(format!("Remove {name}"))).clicked() {
                removed = Some(index);
            }
        });
    }
    let rules = &mut draft.scene.rules;
    if let Some(index) = removed {
        rules.remove(index);
    }
    if can_change_list && add_button(ui, "rule", rules.len(), MAX_RULES) {
        let mut names = (1..).map(|number: u32| format!("rule {number}"));
        let name = names.find(|name| rules.iter().all(|rule| rule.name != *name)).unwrap_or_default();
        let (code, settings) = (Code(EXAMPLE.into()), NamedNumbers(vec![("gain".into(), 2.0)]));
        draft.actions.push(Action::EditRule(rules.len()));
        rules.push(Rule { name, code, settings, ..Rule::default() });
    }
}
