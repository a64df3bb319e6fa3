//! The keys, and each rule in a sentence with something to try.

use egui::{Grid, ScrollArea, Ui, Vec2};

use crate::app::action::Action;
use crate::app::platform;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Page {
    Keys,
    Rules,
}

const KEYS: &[(&str, &str)] = &[
    ("drag", "orbit; in 2D, pan"),
    ("right-drag or Shift-drag", "pan"),
    ("scroll or pinch", "zoom"),
    ("click or tap", "pick a boid, or place or remove an obstacle"),
    ("hover, or touch and hold", "scare or attract, with that tool chosen"),
    ("1 to 9", "fish, starlings and the presets"),
    ("H", "shark or falcon on and off"),
    ("N", "view radius, or only the nearest"),
    ("O, C", "drop an obstacle, clear them all"),
    ("Space or P", "pause"),
    ("S", "one step"),
    ("R", "reset"),
    ("F", "frame the flock and follow it"),
    ("V", "view: free, ground, behind a boid or the predator"),
    ("Tab", "hide the panel"),
    ("?", "this help"),
    ("F11", "full screen"),
    ("F12", "save a screenshot"),
];

/// A name, what it does, and something to try.
const RULES: &[[&str; 3]] = &[
    [
        "Separation",
        "Steer away from boids that are close.",
        "In Sandbox, set the other two to 0: they scatter, and keep apart.",
    ],
    [
        "Alignment",
        "Match the neighbors' velocity.",
        "In Sandbox, leave only this: all come to fly one way, with no leader.",
    ],
    ["Cohesion", "Steer toward the neighbors.", "In Sandbox, leave only this: they swirl in tight balls."],
    ["Radius", "A boid reacts only to those this near.", "In Sandbox, try 0.8 m for many flocks, and 12 m for one."],
    ["Far sight", "Keep to the flock seen beyond the neighbors.", "In Starlings, set it to 0: the sheets dissolve."],
    ["Field of view", "A boid is blind behind.", "In Sandbox, narrow it to 90°: flocks draw out into files."],
    ["Jitter", "Wander a little at random.", "Raise it, and watch Order fall."],
    ["Flee", "Dart away from a predator, and close in behind it.", "Press H, and set Trails under Display."],
    ["Dodge", "Steer round an obstacle in good time.", "In Obstacles, set it to 0: they hit the rocks and slide off."],
    ["Cruise", "Return to a usual speed.", "Color by speed, set it to 0, and scare them."],
    ["Level", "Keep from climbing and diving.", "In Fish, raise it for a flatter school."],
    [
        "Home, height",
        "Drift to the world's middle, and to its middle height.",
        "In Gnats, lower Home: the swarm widens.",
    ],
    ["Turn", "Start a turn at the edge, or follow a neighbor's.", "In Starlings, set it to 0: the wheeling stops."],
    ["Alarm", "Pass a startle on to the neighbors.", "In Starlings, press H and watch dark bands run from the falcon."],
    ["Goal", "Make for a point, which may move along a path.", "In Migration, drag the path's rings."],
    ["Flow", "Be carried by the water, and perhaps head with it.", "In Current, set Flow below 0: they face upstream."],
    ["Smell", "Flee from what the frightened release.", "In Panic, set it to 0: only those by the shark take fear."],
    ["Leadership", "Follow one that breaks away from the edge.", "In Leaders, set it to 0: the sudden turns stop."],
    ["Combine", "Sum the rules, or serve the most pressing first.", "Choose Precedence, and inspect a crowded boid."],
    ["Group limit", "Split a group that has grown too large.", "In Small flocks, halve it."],
    ["Evolution", "Survivors pass on their own weights.", "In Evolution, press H: with no sharks, Flee stops rising."],
    ["Shelter", "Refuse to move out of the flock.", "In Fish, set it to 3 and Turn to 0: in time the school mills."],
];

/// Returns what the user asked for.
pub(super) fn show(ui: &mut Ui, page: &mut Page, size: Vec2) -> Option<Action> {
    ui.set_width(size.x);
    ui.set_max_height(size.y);
    let mut action = None;
    ui.horizontal(|ui| {
        ui.selectable_value(page, Page::Keys, "Keys");
        ui.selectable_value(page, Page::Rules, "Rules");
        if ui.button("Close").clicked() {
            action = Some(Action::ToggleHelp);
        }
        if platform::CHECK_GPU.is_some() && ui.button("Check this GPU").clicked() {
            action = Some(Action::CheckGpu);
        }
    });
    ui.separator();
    ScrollArea::vertical().show(ui, |ui| if *page == Page::Keys { keys(ui) } else { rules(ui) });
    action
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

fn rules(ui: &mut Ui) {
    for &[name, rule, trial] in RULES {
        ui.horizontal_wrapped(|ui| {
            ui.strong(name);
            ui.label(rule);
        });
        ui.colored_label(ui.visuals().hyperlink_color, trial);
        ui.add_space(3.0);
    }
}
