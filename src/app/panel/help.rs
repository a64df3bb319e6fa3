//! Each rule in a sentence with an experiment to try, and the keys.

use egui::{Grid, Role, Ui, WidgetInfo};

use super::Draft;
use super::widgets::{choices, note};
use crate::app::action::Action;
use crate::app::experiments::EXPERIMENTS;
use crate::app::platform;

const KEYS: &[(&str, &str)] = &[
    ("drag", "orbit; in 2D, pan"),
    ("right-drag", "pan; so does Shift-drag"),
    ("scroll, pinch", "zoom"),
    ("click, tap", "use the chosen tool"),
    ("1 to 9", "open a scene"),
    ("H", "hunter on or off"),
    ("N", "view radius, or the nearest"),
    ("O, C", "drop an obstacle, clear them"),
    ("Space, P", "play or pause"),
    ("Left, Right", "a second back or on"),
    ("M", "slow motion"),
    ("S", "one step"),
    ("R", "start again"),
    ("K", "add a key in time, from the view and the settings"),
    ("F", "frame the flock and follow it"),
    ("V", "next view"),
    ("Ctrl+Z", "undo; with Shift, redo"),
    ("Ctrl+S", "save this moment"),
    ("/", "find a setting"),
    ("Down", "move into the panel; then Tab, Space and the arrows work it"),
    ("Esc", "leave the panel or this page"),
    ("Tab", "hide or show the panel"),
    ("Ctrl +, -, 0", "size of the panel"),
    ("?", "this help"),
    ("F11", "full screen"),
    ("F12", "save a screenshot"),
];

#[derive(Default)]
pub(super) struct Help {
    shows_keys: bool,
}

impl Help {
    pub fn show(&mut self, ui: &mut Ui, draft: &mut Draft) {
        if let Some(index) = choices(ui, &[("Experiments", !self.shows_keys), ("Keys", self.shows_keys)]) {
            self.shows_keys = index == 1;
        }
        if platform::CHECK_GPU.is_some() && ui.button("Check this GPU").clicked() {
            draft.actions.push(Action::CheckGpu);
        }
        if self.shows_keys { keys(ui) } else { experiments(ui, draft) }
    }
}

fn keys(ui: &mut Ui) {
    Grid::new("keys").num_columns(2).show(ui, |ui| {
        for &(input, effect) in KEYS {
            ui.strong(input);
            ui.add(egui::Label::new(effect).wrap());
            ui.end_row();
        }
    });
}

fn experiments(ui: &mut Ui, draft: &mut Draft) {
    note(ui, "Each animal, or boid, follows a few rules, and none is in charge. Try each rule on its own.");
    for (index, experiment) in EXPERIMENTS.iter().enumerate() {
        ui.separator();
        let (_, button) = egui::Sides::new().show(ui, |ui| ui.strong(experiment.name), |ui| ui.button("Try it"));
        button.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), format!("Try {}", experiment.name)));
        draft.on_click(button, experiment.trial, Action::OpenExperiment(index));
        ui.add_space(-4.0);
        note(ui, experiment.rule);
    }
}
